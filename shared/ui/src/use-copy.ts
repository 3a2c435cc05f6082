import { useState } from 'preact/hooks'

const COPIED_MS = 2000

/** Copies text to the clipboard. The state is what the button should say. */
export function useCopy() {
  const [state, setState] = useState<'copy' | 'copied' | 'notCopied'>('copy')

  async function copy(text: string) {
    try {
      await navigator.clipboard.writeText(text)
      setState('copied')
      setTimeout(() => setState('copy'), COPIED_MS)
    } catch {
      setState('notCopied')
    }
  }

  return [state, copy] as const
}
