import { readModelJson } from '@dsh-confer/core/calls'
import { failed, succeeded, type Outcome } from '@dsh-confer/core/outcome'
import * as v from 'valibot'

const EDIT_LIMIT = 20
const REASON_LIMIT = 500

/** A model that corrects a figure often leaves out the quotes. */
const Text = v.pipe(v.union([v.string(), v.number()]), v.transform(String))

const ProposedEdit = v.object({
  find: Text,
  replace: Text,
  reason: v.pipe(
    v.string(),
    v.trim(),
    v.nonEmpty(),
    v.transform((reason) => reason.slice(0, REASON_LIMIT).toWellFormed()),
  ),
})
const ProposedEdits = v.pipe(v.array(ProposedEdit), v.nonEmpty(), v.maxLength(EDIT_LIMIT))

export type ProposedEdit = v.InferOutput<typeof ProposedEdit>
type Verdict = { verdict: 'ok' } | { verdict: 'fix'; edits: ProposedEdit[] }

export function readVerdict(reply: string): Outcome<Verdict> {
  const json = readModelJson(reply, 'verdict')
  if (!json.ok) return json

  const { verdict, edits } = json.value
  const word = typeof verdict === 'string' ? verdict.trim().toLowerCase() : undefined
  if (word === 'ok') return succeeded({ verdict: 'ok' })
  if (word !== 'fix')
    return failed('unreadable', { en: 'The reviewer gave no clear verdict.', zh: '复核模型没有给出明确的结论。' })

  const parsed = v.safeParse(ProposedEdits, Array.isArray(edits) ? edits : [edits])
  if (parsed.success) return succeeded({ verdict: 'fix', edits: parsed.output })
  return failed('unreadable', {
    en: `A fix needs 1 to ${EDIT_LIMIT} whole edits, each with its reason.`,
    zh: `修改意见须包含 1 到 ${EDIT_LIMIT} 处完整的修改及其理由。`,
  })
}
