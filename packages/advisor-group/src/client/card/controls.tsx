import { useState } from 'preact/hooks'
import type { Message, RunView } from '../../wire.ts'
import { useFacts } from './facts.ts'
import { asMarkdown } from './markdown-copy.ts'
import { PostButton } from './post-button.tsx'
import { useText } from './text.ts'

const COPIED_MS = 1500

export interface Discussion {
  run: RunView
  messages: Message[]
}

interface ActionProps extends Discussion {
  class: string
  unsent: boolean
  onChange(): void
}

/** Stop, Resume, or whatever else the run needs from the user, if anything. */
export function ActionButton({ run, messages, unsent, ...button }: ActionProps) {
  const t = useText()
  const action = actionFor(run, messages, unsent)
  const body = { sessionId: run.consultationId }
  return (
    <>
      {action && (
        <PostButton {...button} route={action === 'stop' ? 'stop' : 'resume'} body={body} data-action={action}>
          {t(action)}
        </PostButton>
      )}
      {run.remembered && (
        <PostButton {...button} route="afresh" body={body}>
          {t('afresh')}
        </PostButton>
      )}
    </>
  )
}

export function CopyButton({ run, messages }: Discussion) {
  const facts = useFacts()
  const [state, setState] = useState<'copy' | 'copied' | 'notCopied'>('copy')

  async function copy() {
    try {
      await navigator.clipboard.writeText(asMarkdown(run, messages, facts))
      setState('copied')
      setTimeout(() => setState('copy'), COPIED_MS)
    } catch {
      setState('notCopied')
    }
  }

  return (
    <button type="button" class="ag-key" aria-live="polite" onClick={copy}>
      {facts.t(state)}
    </button>
  )
}

function actionFor({ state, followedUp }: RunView, messages: Message[], unsent: boolean) {
  if (state === 'running') return 'stop'
  if (followedUp) return undefined
  if (state === 'done') return unsent ? 'send' : undefined
  const last = messages.at(-1)
  return last?.kind === 'synthesis' && last.state === 'failed' ? 'retrySynthesis' : 'resume'
}
