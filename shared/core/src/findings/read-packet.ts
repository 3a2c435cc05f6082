import { isDeepStrictEqual } from 'node:util'
import * as v from 'valibot'
import { readModelObjects, SEVERAL_ANSWERS } from '../calls/model/model-json.ts'
import { failure, type Failure } from '../outcome/outcome.ts'
import { splitThinking } from '../text/thinking.ts'
import type { Claim, Packet } from './types.ts'

const PACKET_LIMIT = 10_000

/** `failure` is for the user, and `problem` tells the model what to mend. */
type Unread = { kind: 'missing' | 'invalid'; failure: Failure; problem: string }
export type PacketReading = { kind: 'packet'; packet: Packet<Claim> } | Unread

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

/** Tells a packet, even a malformed one, from quoted data that also has a `status`, a `role` or `items`. */
const meantAsPacket = (role: string) =>
  v.union([
    v.object({ status: oneOf('update', 'no_update') }),
    v.object({ role: oneOf(keyword(role)) }),
    v.object({ items: v.pipe(v.array(v.unknown()), v.someItem(hasContent)) }),
  ])
/** A finding, wherever it stands: alone, or under a key that a packet does not have. */
const FINDING = /\bkind["']?\s*:\s*["'](?:possible.error|unknown|assumption|suggestion)["']/i
const DENIES_FINDINGS = invalid(
  'It says that there is nothing to report, yet has findings.',
  '声称没有可报告的内容，却列出了发现。',
)

/**
 * Reads the packet in a model's final text. Letter case, extra keys, repeated items and a field that the rest
 * implies are forgiven. Another role, a status that the items contradict, or a second packet that differs, is not.
 */
export function readPacket(text: string, role: string): PacketReading {
  const objects = readModelObjects(text, ['status', 'items'])
  if (!objects.ok) return unread(splitThinking(text).answer.includes('{') ? 'invalid' : 'missing', objects.failure)

  const meant = objects.value.filter((object) => v.is(meantAsPacket(role), object))
  const [first = objects.value[0], ...others] = meant.length > 0 ? meant : objects.value
  const reading = readObject(first, role)
  const agrees = others.every((other) => isDeepStrictEqual(readObject(other, role), reading))
  if (!agrees) return unread('invalid', SEVERAL_ANSWERS.failure)
  const saysNothing = reading.kind === 'packet' && reading.packet.status === 'no_update'
  return saysNothing && FINDING.test(splitThinking(text, 'thinking').answer) ? DENIES_FINDINGS : reading
}

function readObject(object: object, role: string): PacketReading {
  if (JSON.stringify(object).length > PACKET_LIMIT) {
    return invalid(`It is longer than ${PACKET_LIMIT} characters.`, `超过了 ${PACKET_LIMIT} 个字符。`)
  }
  const parsed = v.safeParse(Written, object)
  if (!parsed.success) {
    const [issue] = parsed.issues
    const problem = `${v.getDotPath(issue)} must be ${issue.expected === '!0' ? 'filled in' : issue.expected}.`
    return { ...invalid('A part of it is missing or not allowed.', '其中有内容缺失或不合要求。'), problem }
  }
  const written = parsed.output
  if (keyword(written.role ?? role) !== keyword(role)) {
    return {
      ...invalid('It was written for another role.', '它是按另一个角色写的。'),
      problem: `Its role must be "${role}".`,
    }
  }

  const items = written.items.filter(
    (item, index, all) => all.findIndex(({ content }) => content === item.content) === index,
  )
  const status = written.status ?? (items.length > 0 ? 'update' : 'no_update')
  if (status === 'update') {
    if (items.length > 0) return { kind: 'packet', packet: { role, status, items } }
    return invalid('It announces findings, yet lists none.', '声称有发现，却一条也没有列出。')
  }
  // Models often say why all is well. That adds nothing, and contradicts nothing.
  const onlyExplains = items.every(({ kind }) => kind === 'observation' || kind === 'conclusion')
  return onlyExplains ? { kind: 'packet', packet: { role, status } } : DENIES_FINDINGS
}

function hasContent(item: unknown): boolean {
  return v.is(v.object({ content: v.unknown() }), item)
}

function unread(kind: Unread['kind'], why: Failure): Unread {
  return { kind, failure: why, problem: why.message }
}

function invalid(en: string, zh: string): Unread {
  return unread('invalid', failure('unreadable', { en: `The report is malformed. ${en}`, zh: `报告格式有误。${zh}` }))
}
