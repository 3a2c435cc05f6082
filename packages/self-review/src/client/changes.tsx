import { Disclosure, Markdown, Notice } from '@dsh-confer/ui'
import type { ChangesView, Edit } from '../wire.ts'
import { useText } from './text.ts'
import { wordDiff, type Stretch } from './word-diff.ts'

export function Changes({ draft, edits, withOriginal }: ChangesView & { withOriginal: boolean }) {
  const t = useText()
  if (draft === undefined || !edits) return <Notice>{t('expired')}</Notice>
  return (
    <>
      <ul class="sr-edits">
        {edits.map((edit, index) => (
          <li>
            {edit.reason !== edits[index - 1]?.reason && <span>{edit.reason}</span>}
            <p class="sr-text">
              <EditLine {...{ draft, edits, index }} />
            </p>
          </li>
        ))}
      </ul>
      {withOriginal && (
        <Disclosure summary={t('original')}>
          <div class="sr-text">
            <Markdown text={draft} />
          </div>
        </Disclosure>
      )}
    </>
  )
}

export function EditLine(props: { draft: string; edits: Edit[]; index: number; context?: number }) {
  const { draft, edits, index, context } = props
  const edit = edits[index]
  return (
    <span class="sr-diff">{edit && wordDiff(draft, edit, edits[index - 1], edits[index + 1], context).map(draw)}</span>
  )
}

function draw({ text, change }: Stretch) {
  if (change === 'removed') return <del>{text}</del>
  return change === 'added' ? <ins>{text}</ins> : text
}
