import { maskSecrets } from '../text/index.ts'

/**
 * What must be done to text on its way to `provider`. It stays exact only for the provider that has seen it already.
 * Calls do this themselves. Use it where text is cut first, since half a key no longer looks like one.
 */
export function maskFor(provider: string | undefined, knownTo: string | undefined): (text: string) => string {
  return knownTo !== undefined && provider === knownTo ? (text) => text : maskSecrets
}
