import type { HistoryFilter } from '@dsh-confer/core/wire'
import { useState } from 'preact/hooks'
import { useApi } from '../environment.ts'
import { Button, Notice, Spinner } from '../primitives.tsx'
import { Section } from '../settings/section.tsx'
import { ConfirmedButton } from './confirmed-button.tsx'
import { queryOf } from './filters.tsx'
import { useText } from './text.ts'

const FILES = { jsonl: 'second-opinions.jsonl', csv: 'second-opinions.csv', eval: 'rated-reviews.jsonl' }
const KEEP_LINK_MS = 60_000

function download(name: string, parts: string[]): void {
  const href = URL.createObjectURL(new Blob(parts))
  Object.assign(document.createElement('a'), { href, download: name }).click()
  setTimeout(() => URL.revokeObjectURL(href), KEEP_LINK_MS)
}

export function YourData({ filter, onDeleted }: { filter: HistoryFilter; onDeleted(): void }) {
  const t = useText()
  const api = useApi()
  const [busy, setBusy] = useState(false)
  const [problem, setProblem] = useState<string>()

  /** Gives why there is no file, if there is none. */
  async function save(format: keyof typeof FILES): Promise<string | undefined> {
    const parts: string[] = []
    let before: string | undefined
    do {
      const part = await api.get<{ text: string; next?: string }>(
        `history/export?${queryOf({ ...filter, format, before })}`,
      )
      if (!part.ok) return part.error
      parts.push(part.value.text)
      before = part.value.next
    } while (before)
    if (!parts.some((part) => part.trim())) return t(format === 'eval' ? 'noRatedReviews' : 'noMatch')
    download(FILES[format], parts)
    return undefined
  }

  async function press(format: keyof typeof FILES) {
    if (busy) return
    setBusy(true)
    setProblem(await save(format))
    setBusy(false)
  }

  return (
    <Section title={t('data')} help={t('dataHelp')}>
      <div class="cf-inline cf-filters">
        {(['jsonl', 'csv', 'eval'] as const).map((format) => (
          <Button onClick={() => press(format)}>{t(format)}</Button>
        ))}
        {busy && <Spinner />}
        <ConfirmedButton
          label={t('deleteAll')}
          warning={t('deleteAllWarning')}
          path="history/delete-all"
          body={{}}
          onDone={onDeleted}
        />
      </div>
      {problem && <Notice tone="warning">{problem}</Notice>}
    </Section>
  )
}
