import { useState } from 'preact/hooks'
import { useApi } from '../environment.ts'
import { Button } from '../primitives.tsx'
import { useText } from './text.ts'

const DOUBLE_CLICK_MS = 400

interface ConfirmedButtonProps {
  label: string
  /** What a second press would do. */
  warning: string
  path: string
  body: object
  onDone(): void
}

/** Takes two presses, on one button, so that the keyboard's focus stays where it is. */
export function ConfirmedButton({ label, warning, path, body, onDone }: ConfirmedButtonProps) {
  const t = useText()
  const api = useApi()
  const [armedAt, arm] = useState<number>()
  const [error, setError] = useState<string>()

  async function press() {
    if (armedAt === undefined) return arm(Date.now())
    // The second half of a double click is no answer.
    if (Date.now() - armedAt < DOUBLE_CLICK_MS) return
    const result = await api.post(path, body)
    arm(undefined)
    setError(result.ok ? undefined : result.error)
    if (result.ok) onDone()
  }

  return (
    <>
      <Button variant={armedAt ? 'primary' : 'ghost'} onClick={press}>
        {armedAt ? t('confirm') : label}
      </Button>
      {armedAt && <Button onClick={() => arm(undefined)}>{t('cancel')}</Button>}
      {(armedAt ?? error) && (
        <span class="cf-error cf-whole-line" role="alert">
          {armedAt ? warning : error}
        </span>
      )}
    </>
  )
}
