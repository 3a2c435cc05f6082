import type { ComponentChildren } from 'preact'
import { useRef } from 'preact/hooks'
import { useFetch } from '../hooks.ts'
import { Button, Notice, Spinner } from '../primitives.tsx'
import { defineText } from '../text.ts'

const useText = defineText({
  en: { loading: 'Loading…', failed: 'Could not load this: {error}', retry: 'Try again' },
  zh: { loading: '加载中…', failed: '加载失败：{error}', retry: '重试' },
})

/** A titled part of a settings page. */
export function Section({ title, help, children }: { title: string; help?: string; children: ComponentChildren }) {
  return (
    <section class="cf-group" aria-label={title}>
      <h3>{title}</h3>
      <div class="cf-hint">{help}</div>
      {children}
    </section>
  )
}

interface LoadedProps<T> {
  path: string
  /** Reads it again every few seconds. */
  fresh?: boolean
  children(value: T, reload: () => void): ComponentChildren
}

/** Reads a route, and shows a spinner until there is something to draw. A failure shows above the last value. */
export function Loaded<T>({ path, fresh, children }: LoadedProps<T>) {
  const t = useText()
  const { result, reload } = useFetch<T>(path, { fresh })
  const last = useRef<T | undefined>(undefined)
  if (result?.ok) last.current = result.value
  return (
    <>
      {result?.ok === false && (
        <Notice tone="error">
          {t('failed', { error: result.error })} <Button onClick={reload}>{t('retry')}</Button>
        </Notice>
      )}
      {last.current ? children(last.current, reload) : !result && <Spinner label={t('loading')} />}
    </>
  )
}
