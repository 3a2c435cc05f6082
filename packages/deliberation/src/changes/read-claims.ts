import { readModelJson } from '@dsh-confer/core/calls'
import { failed, succeeded, type Outcome } from '@dsh-confer/core/outcome'
import { clip } from '@dsh-confer/core/text'
import * as v from 'valibot'
import type { LineClaim } from './types.ts'

const MOST_CLAIMS = 10
const TEXT_CHARS = 1500
/** For a confidence that cannot be read: the finding is shown, and is not serious. */
const UNGRADED = 40

const Text = v.pipe(
  v.string(),
  v.trim(),
  v.transform((text) => clip(text, TEXT_CHARS)),
)
/** Models write "12-14" for a line and "80%" for a confidence. */
const Numeric = v.pipe(
  v.union([v.number(), v.string()]),
  v.transform((value) => Number.parseFloat(String(value))),
  v.number(),
  v.minValue(0),
)
const Percent = v.pipe(
  Numeric,
  v.transform((value) => Math.min(100, Math.round(value < 1 ? value * 100 : value))),
)

const Reply = v.object({
  findings: v.nullish(
    v.array(
      v.object({
        file: v.fallback(Text, ''),
        line: v.fallback(v.pipe(Numeric, v.safeInteger(), v.minValue(1)), 1),
        quote: v.fallback(Text, ''),
        problem: v.pipe(Text, v.nonEmpty()),
        shown_by: v.fallback(Text, ''),
        confidence: v.fallback(Percent, UNGRADED),
      }),
    ),
    [],
  ),
})

/** Reads a reviewer's final text. A finding needs only its `problem`: the rest decides how far it is trusted. */
export function readClaims(text: string): Outcome<LineClaim[]> {
  // The reasoning before the object is about code, whose braces need not balance.
  const start = [...text.matchAll(/\{\s*"findings"\s*:/g)].at(-1)?.index
  const json = readModelJson(text.slice(start), 'findings')
  if (!json.ok) return json

  const parsed = v.safeParse(Reply, json.value)
  if (!parsed.success) {
    return failed('unreadable', {
      en: 'The reply is not a list of findings that each state a problem.',
      zh: '回复不是一份逐条说明问题的发现列表。',
    })
  }
  const claims = parsed.output.findings.map(({ file, line, quote, problem, shown_by, confidence }) => ({
    path: file,
    line,
    quote,
    text: problem,
    shownBy: shown_by,
    confidence,
  }))
  return succeeded(claims.toSorted((a, b) => b.confidence - a.confidence).slice(0, MOST_CLAIMS))
}
