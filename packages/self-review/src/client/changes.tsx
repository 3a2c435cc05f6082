import { Disclosure, Markdown, Notice, RatingButtons } from '@dsh-confer/ui'
import type { ComponentChildren } from 'preact'
import type { ChangesView, Edit } from '../wire.ts'
import { useText } from './text.ts'
import { wordDiff, type Stretch } from './word-diff.ts'

interface ChangesProps extends ChangesView {
  runId: string
  withOriginal: boolean
  undo?: ComponentChildren
}

export function Changes({ runId, draft, edits, withOriginal, undo }: ChangesProps) {
  const t = useText()
  if (draft === undefined || !edits) return <Notice>{t('expired')}</Notice>
  const reasons = [...new Set(edits.map(({ reason }) => reason))]
  return (
    <>
      <ul class="sr-edits">
        {edits.map((edit, index) => (
          <li>
            {edit.reason !== edits[index - 1]?.reason && (
              <Rated runId={runId} item={`finding-${reasons.indexOf(edit.reason)}`}>
                {edit.reason}
              </Rated>
            )}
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
      {undo}
    </>
  )
}

/** Something that was raised, with Useful and Wrong beside it. */
export function Rated({ children, ...rated }: { runId: string; item: string; children: ComponentChildren }) {
  return (
    <div class="sr-rated">
      <div>{children}</div>
      <RatingButtons {...rated} />
    </div>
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
