import * as v from 'valibot'
import { readModelJson } from '../calls/model/model-json.ts'
import type { Claim, Packet } from './types.ts'

const PACKET_LIMIT = 10_000
/** Not just any `status:`, which quoted tool output often has. */
const STATES_STATUS = /\bstatus["']?\s*:\s*["']?(no.)?update/i

export type PacketReading = { kind: 'packet'; packet: Packet<Claim> } | { kind: 'missing' | 'invalid'; problem: string }

const keyword = (text: string) =>
  text
    .trim()
    .toLowerCase()
    .replaceAll(/[\s-]+/g, '_')
const oneOf = <const T extends string>(...options: T[]) => v.pipe(v.string(), v.transform(keyword), v.picklist(options))
const Text = v.pipe(v.string(), v.trim(), v.nonEmpty())

const Cited = v.union([
  v.object({ quote: Text, source: v.fallback(v.optional(Text), undefined) }),
  v.pipe(
    Text,
    v.transform((quote) => ({ quote })),
  ),
])
const FirstCited = v.pipe(
  v.array(Cited),
  v.transform(([first]) => first),
)

const Item = v.object({
  kind: oneOf('possible_error', 'unknown', 'assumption', 'suggestion', 'observation', 'conclusion'),
  // Models coin words such as "high". The finding stays, and claims the least.
  certainty: v.fallback(oneOf('certain', 'likely', 'uncertain'), 'uncertain'),
  content: Text,
  // Evidence that cannot be read is no evidence. The finding stays, unverified.
  evidence: v.fallback(v.optional(v.union([FirstCited, Cited])), undefined),
})

const Written = v.object({
  role: v.nullish(v.string()),
  status: v.nullish(oneOf('update', 'no_update')),
  items: v.nullish(v.array(Item), []),
})

/**
 * Reads the packet in a model's final text. Letter case, extra keys, repeated items and a field that the rest
 * implies are forgiven. Another role, or a status that the items contradict, is not.
 */
export function readPacket(text: string, role: string): PacketReading {
  const byStatus = readModelJson(text, 'status')
  const json = byStatus.ok || STATES_STATUS.test(text) ? byStatus : readModelJson(text, 'items')
  if (!json.ok) return { kind: text.includes('{') ? 'invalid' : 'missing', problem: json.failure.message }
  if (JSON.stringify(json.value).length > PACKET_LIMIT) return invalid(`It is longer than ${PACKET_LIMIT} characters.`)

  const parsed = v.safeParse(Written, json.value)
  if (!parsed.success) {
    const [issue] = parsed.issues
    return invalid(`${v.getDotPath(issue)} must be ${issue.expected === '!0' ? 'filled in' : issue.expected}.`)
  }
  const written = parsed.output
  if (keyword(written.role ?? role) !== keyword(role)) return invalid(`Its role must be "${role}".`)

  const items = written.items.filter(
    (item, index, all) => all.findIndex(({ content }) => content === item.content) === index,
  )
  const status = written.status ?? (items.length > 0 ? 'update' : 'no_update')
  if (status === 'update') {
    return items.length > 0 ? { kind: 'packet', packet: { role, status, items } } : invalid('An update needs an item.')
  }
  // Models often say why all is well. That adds nothing, and contradicts nothing.
  const onlyExplains = items.every(({ kind }) => kind === 'observation' || kind === 'conclusion')
  return onlyExplains ? { kind: 'packet', packet: { role, status } } : invalid('It says no_update, yet has findings.')
}

function invalid(problem: string): PacketReading {
  return { kind: 'invalid', problem: `The packet is malformed. ${problem}` }
}
