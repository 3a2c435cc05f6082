import { Button, Mark, Markdown, Notice, useCopy, useFetch } from '@dsh-confer/ui'
import type { ComponentChildren } from 'preact'
import type { ChangesView } from '../wire.ts'
import { Changes, EditLine } from './changes.tsx'
import { useText } from './text.ts'

const EDITS_SHOWN = 3
/** A note is cut after three lines, and on a phone the change must come before that. */
const CONTEXT = 30

interface AmendedProps {
  runId: string
  messageId: string
  label: string
  reasons?: string[]
  undo: ComponentChildren
  children: ComponentChildren
}

/** Live mode's fix. The answer above is as it streamed, so what is wrong with it shows without a click. */
export function Amended({ runId, messageId, label, reasons, undo, children }: AmendedProps) {
  const t = useText()
  const [copyState, copy] = useCopy()
  const { result } = useFetch<ChangesView>(`changes?${new URLSearchParams({ messageId })}`)
  const value = result?.ok ? result.value : undefined
  const { draft = '', edits = [], corrected } = value ?? {}
  const copyButton = corrected !== undefined && <Button onClick={() => copy(corrected)}>{t(copyState)}</Button>
  const notes = edits
    .slice(0, EDITS_SHOWN)
    .map((_edit, index) => <EditLine {...{ draft, edits, index }} context={CONTEXT} />)
  if (edits.length > EDITS_SHOWN) notes.push(<>{t('moreEdits', { count: edits.length - EDITS_SHOWN })}</>)

  return (
    <Mark
      tone="warning"
      label={label}
      title={t('amendedTitle')}
      notes={[...notes, ...(reasons ?? [])]}
      action={copyButton}
    >
      <Notice>{result?.ok === false ? result.error : t('amendedNote')}</Notice>
      {corrected !== undefined && (
        <div class="sr-text">
          <Markdown text={corrected} />
        </div>
      )}
      <div>{copyButton}</div>
      {value && <Changes {...value} runId={runId} withOriginal={false} undo={undo} />}
      {children}
    </Mark>
  )
}
