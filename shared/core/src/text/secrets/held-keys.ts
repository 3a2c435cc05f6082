import { heldKeys } from '../../host/registry.ts'
import { maskSpans, standsIn, type Span } from './shapes.ts'

const SECRET_VARIABLE = /(?:KEY|TOKEN|SECRET|PASSWORD|PASSWD|_PASS|_PAT|_AUTH)(?:_?\d+)?$/i

let fromEnvironment: string[] | undefined

/** Hides the keys of the environment, and those that any Confer plugin has read from the host's store or saved. */
export function maskHeldKeys(text: string): string {
  // The host has loaded its `.env` files before any plugin, and listing the environment is slow.
  fromEnvironment ??= Object.entries(process.env).flatMap(([name, value = '']) =>
    SECRET_VARIABLE.test(name) && !/PUBLIC/i.test(name) ? [value.trim()] : [],
  )
  const spans: Span[] = []
  for (const key of [...fromEnvironment, ...heldKeys]) {
    if (!isDistinctive(key)) continue
    for (let at = text.indexOf(key); at !== -1; at = text.indexOf(key, at + key.length)) {
      spans.push([at, at + key.length])
    }
  }
  return maskSpans(text, spans)
}

/** Local servers take keys such as `ollama`, `lm-studio` or `12345678`, which ordinary text has too. */
function isDistinctive(key: string): boolean {
  const mixed = /\d/.test(key) && /\D/.test(key)
  return key.length >= (mixed ? 8 : 12) && !standsIn(key)
}
