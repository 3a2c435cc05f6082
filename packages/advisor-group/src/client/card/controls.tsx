import { useApi } from '@dsh-confer/ui'
import { useState } from 'preact/hooks'
import type { Message, RunView } from '../../wire.ts'
import { asMarkdown } from './markdown-copy.ts'
import { useProblem, useText } from './text.ts'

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
export function ActionButton({ run, messages, unsent, onChange, ...look }: ActionProps) {
  const t = useText()
  const api = useApi()
  const [error, setError] = useState<string>()
  const [busy, setBusy] = useState(false)
  const action = actionFor(run, messages, unsent)

  async function act(event: MouseEvent) {
    // The button turns from Resume into Stop, and the second half of a double click must not press that.
    if (busy || event.detail > 1) return
    setBusy(true)
    const reply = await api.post(action === 'stop' ? 'stop' : 'resume', { sessionId: run.consultationId })
    setBusy(false)
    setError(reply.ok ? undefined : reply.error)
    onChange()
  }

  return (
    <>
      {action && (
        <button type="button" {...look} data-variant="outline" data-action={action} aria-busy={busy} onClick={act}>
          {t(action)}
        </button>
      )}
      {error && (
        <p class="ag-problem ag-refusal" role="alert">
          {error}
        </p>
      )}
    </>
  )
}

export function CopyButton({ run, messages }: Discussion) {
  const t = useText()
  const describe = useProblem()
  const [state, setState] = useState<'copy' | 'copied' | 'notCopied'>('copy')

  async function copy() {
    try {
      await navigator.clipboard.writeText(asMarkdown(run, messages, t, describe))
      setState('copied')
      setTimeout(() => setState('copy'), COPIED_MS)
    } catch {
      setState('notCopied')
    }
  }

  return (
    <button type="button" class="ag-key" aria-live="polite" onClick={copy}>
      {t(state)}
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
