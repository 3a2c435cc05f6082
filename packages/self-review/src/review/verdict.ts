import { readModelJson } from '@dsh-confer/core/calls'
import { failed, succeeded, type Outcome } from '@dsh-confer/core/outcome'
import * as v from 'valibot'

const EDIT_LIMIT = 20
const REASON_LIMIT = 500

/** A model that corrects a figure often leaves out the quotes, and as a number 122.50 would lose its zero. */
const BARE_FIGURE = /(?<="(?:find|replace)" {0,9}: {0,9})-?\d+(?:\.\d+)?(?=\s*[,}])/g

const Text = v.pipe(v.union([v.string(), v.number()]), v.transform(String))
const Reason = v.pipe(
  v.string(),
  v.trim(),
  v.nonEmpty(),
  v.transform((reason) => reason.slice(0, REASON_LIMIT).toWellFormed()),
)

const ProposedEdit = v.object({
  find: Text,
  replace: Text,
  reason: Reason,
  all: v.optional(
    v.pipe(
      v.unknown(),
      v.transform((all) => all === true || all === 'true'),
    ),
  ),
  /** Counted from 1. Anything else names no place. */
  occurrence: v.fallback(v.optional(v.pipe(Text, v.transform(Number), v.integer(), v.minValue(1))), undefined),
})
const ProposedEdits = v.pipe(v.array(ProposedEdit), v.nonEmpty(), v.maxLength(EDIT_LIMIT))

export type ProposedEdit = v.InferOutput<typeof ProposedEdit>
type Verdict = { verdict: 'ok' } | { verdict: 'fix'; edits: ProposedEdit[] } | { verdict: 'wrong'; reasons: string[] }

export function readVerdict(reply: string): Outcome<Verdict> {
  const json = readModelJson(reply.replace(BARE_FIGURE, '"$&"'), 'verdict', 'edits')
  if (!json.ok) return json

  const { verdict, edits, reason } = json.value
  const word = typeof verdict === 'string' ? verdict.trim().toLowerCase() : undefined
  if (word !== 'ok' && word !== 'fix' && word !== 'wrong') {
    return failed('unreadable', {
      en: 'The reviewer gave no clear verdict.',
      zh: '复核模型没有给出明确的结论。',
    })
  }

  // A model that says "ok" and then lists changes has found the mistake while it wrote.
  const written = [edits ?? []].flat() as ({ find?: unknown; replace?: unknown; reason?: unknown } | null)[]
  if (word === 'ok' && written.every((edit) => edit?.find === edit?.replace)) return succeeded({ verdict: 'ok' })
  const parsed = v.safeParse(ProposedEdits, written)
  if (parsed.success) return succeeded({ verdict: 'fix', edits: parsed.output })

  const reasons = [reason, ...written.slice(0, EDIT_LIMIT).map((edit) => edit?.reason)].flatMap((text) =>
    v.is(Reason, text) ? [v.parse(Reason, text)] : [],
  )
  if (reasons.length > 0) return succeeded({ verdict: 'wrong', reasons })
  return failed('unreadable', {
    en: 'The reviewer objected, but gave no reason.',
    zh: '复核模型提出了异议，但没有给出理由。',
  })
}
