import { rules } from '@secretlint/secretlint-rule-preset-recommend'
import type { SecretLintRuleContext, SecretLintSourceCode } from '@secretlint/types'
import { looksRandom, MASK, maskSpans, type Span } from './shapes.ts'

/** A run of the characters that tokens are made of. In JSON it may follow an escaped line break. */
const LONG_WORD = /(?<![\w.+/=-])(?:(?<=\\)[nrt])?([\w.+/=-]{19,})/g

/** What secretlint leaves out or takes only at one exact length, which is most keys of model providers. */
const PREFIXES = [
  '(?:[acprs]k|xai|pplx|nvapi|csk|tvly|glpat|xox[a-z]|pypi|GOCSPX|AGE-SECRET-KEY)-',
  '(?:[rs]k|gh[pousr]|github_pat|hf|npm|gsk|r8|fw|jina|pcsk|lsv2|whsec|do[opr]_v1|sbp)_',
  String.raw`ya29\.|bce-v3/ALTAK-\w{1,40}/|AIza`,
]
const PREFIXED = new RegExp(String.raw`(?<![A-Za-z\d])(?:${PREFIXES.join('|')})([\w-]{16,})`, 'g')
const CLOUD_KEY_ID = /\b(?:A[KS]IA[A-Z\d]{16}\b|(?:AKIA|LTAI|AKID|AKLT)(?=[A-Za-z]{0,40}\d)[A-Za-z\d]{12,})/
const JWT = /(?<![\w-])eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]{8,}/
const ZHIPU_KEY = /\b[\da-f]{32}\.[A-Za-z\d]{16}\b/
const WEBHOOK = /(?<=hooks\.slack\.com\/services\/|discord(?:app)?\.com\/api\/webhooks\/|\/bot\/v2\/hook\/)[\w/-]{24,}/
const UNMISTAKABLE = new RegExp([CLOUD_KEY_ID, JWT, ZHIPU_KEY, WEBHOOK].map(({ source }) => source).join('|'), 'g')

/** These rules read files, take a whole URL or line for the secret, or let the text switch the others off. */
const UNSUITED = /-(?:aws|gcp|npm|privatekey|basicauth|database-connection-string|filter-comments)$/

/** Hides tokens that their issuer makes recognisable, wherever they stand. */
export function maskIssuedTokens(text: string): string {
  // Few words are long enough, so each rule reads only those, one to a line.
  const words = Array.from(text.matchAll(LONG_WORD), ([, word]) => word).join('\n')
  if (words === '') return text
  const masked = maskSpans(words, secretlintSpans(words))
    .replace(UNMISTAKABLE, MASK)
    .replace(PREFIXED, (token, body: string) => (isGenerated(body) ? MASK : token))
  if (masked === words) return text

  const replacements = masked.split('\n').values()
  return text.replace(LONG_WORD, (run, word: string) => run.slice(0, -word.length) + replacements.next().value)
}

function isGenerated(body: string): boolean {
  return /[A-Za-z\d]{24}/.test(body) || looksRandom(body)
}

/** secretlint's own runner is asynchronous. Its rules are not, and need only these members. */
function secretlintSpans(content: string): Span[] {
  const spans: Span[] = []
  const context = { createTranslator: () => () => '', report: ({ range }: { range: Span }) => spans.push(range) }
  for (const rule of rules) {
    if (UNSUITED.test(rule.meta.id)) continue
    void rule.create(context as unknown as SecretLintRuleContext, {}).file?.({ content } as SecretLintSourceCode)
  }
  return spans
}
