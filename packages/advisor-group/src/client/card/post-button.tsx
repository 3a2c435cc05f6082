import { useApi } from '@dsh-confer/ui'
import type { ComponentChildren } from 'preact'
import { useState } from 'preact/hooks'

export interface PostButtonProps {
  route: string
  body: object
  class?: string
  'data-action'?: string
  'aria-label'?: string
  onChange?(): void
  children: ComponentChildren
}

/** Posts to a route, and shows the refusal if there is one. */
export function PostButton({ route, body, onChange, ...button }: PostButtonProps) {
  const api = useApi()
  const [error, setError] = useState<string>()
  const [busy, setBusy] = useState(false)

  async function post(event: MouseEvent) {
    // A button turns from Resume into Stop, and the second half of a double click must not press that.
    if (busy || event.detail > 1) return
    setBusy(true)
    const reply = await api.post(route, body)
    setBusy(false)
    setError(reply.ok ? undefined : reply.error)
    onChange?.()
  }

  return (
    <>
      <button type="button" class="cf-button" data-variant="outline" aria-busy={busy} onClick={post} {...button} />
      {error && (
        <p class="ag-problem ag-refusal" role="alert">
          {error}
        </p>
      )}
    </>
  )
}
