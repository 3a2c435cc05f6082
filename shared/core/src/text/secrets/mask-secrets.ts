import { maskHeldKeys } from './held-keys.ts'
import { maskIssuedTokens } from './issued-tokens.ts'
import { maskLabelledValues } from './labelled-values.ts'
import { maskPrivateKeys } from './private-keys.ts'
import { maskRequestCredentials } from './requests.ts'

/** Rules that know where a value ends come first, so that a later one cannot hide only a part of it. */
const RULES = [maskHeldKeys, maskPrivateKeys, maskRequestCredentials, maskLabelledValues, maskIssuedTokens]

/**
 * Hides the keys that this process holds, and what looks like a credential. All else stays byte-identical, since
 * reviewers judge and quote it. The time is linear in the length, whatever the text.
 */
export function maskSecrets(text: string): string {
  return RULES.reduce((masked, rule) => rule(masked), text)
}
