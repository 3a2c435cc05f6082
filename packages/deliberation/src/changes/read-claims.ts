import { readModelJson, SEVERAL_ANSWERS } from '@dsh-confer/core/calls'
import { failed, succeeded, type Outcome } from '@dsh-confer/core/outcome'
import { clip, splitThinking } from '@dsh-confer/core/text'
import * as v from 'valibot'
import type { LineClaim } from './types.ts'

const MOST_CLAIMS = 10
const MOST_OBJECTS = 10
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
  v.transform((value) => Math.min(100, Math.round(value <= 1 ? value * 100 : value))),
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
export function readClaims(reply: string): Outcome<LineClaim[]> {
  const text = splitThinking(reply, 'thinking').answer
  // The reasoning around an object is about code, whose braces need not balance.
  const starts = [...text.matchAll(/\{\s*"findings"\s*:/g)].map(({ index }) => index).slice(-MOST_OBJECTS)
  const last = readObject(text.slice(starts.at(-1)))
  if (!last.ok) return last

  // An earlier object may be a draft, or the findings on another file. Only the reviewer can say which.
  const earlier = starts.slice(0, -1).map((start, index) => readObject(text.slice(start, starts[index + 1])))
  const isDropped = (claim: LineClaim) => claim.confidence > 0 && !last.value.some((kept) => restates(kept, claim))
  if (earlier.some((claims) => claims.ok && claims.value.some(isDropped))) return SEVERAL_ANSWERS
  return succeeded(last.value.toSorted((a, b) => b.confidence - a.confidence).slice(0, MOST_CLAIMS))
}

const restates = (a: LineClaim, b: LineClaim) => a.text === b.text || (a.quote !== '' && a.quote === b.quote)

function readObject(text: string): Outcome<LineClaim[]> {
  const json = readModelJson(text, 'findings')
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
  return succeeded(claims)
}
