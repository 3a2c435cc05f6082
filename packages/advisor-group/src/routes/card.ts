import { hash } from 'node:crypto'
import { explain } from '@dsh-confer/core/outcome'
import { runsOfCard } from '@dsh-confer/core/runs'
import { CardQuery, Id } from '@dsh-confer/core/web'
import type { LiveUpdate } from '@dsh-confer/core/wire'
import * as v from 'valibot'
import { standingsOf } from '../discussion/caveats.ts'
import { countDissenters } from '../discussion/dissent.ts'
import { headCountOf } from '../discussion/head-count.ts'
import type { Plugin } from '../plugin.ts'
import type { AdvisorRun, CardDelta, CardView, Problem, RunView } from '../wire.ts'

export const ConsultationCard = v.object({ ...CardQuery.entries, consultationId: v.optional(Id) })

export function serveCard(plugin: Plugin): void {
  plugin.routes.get('card', ConsultationCard, (card) => pollCard(plugin, card))
}

export async function pollCard(plugin: Plugin, card: v.InferOutput<typeof ConsultationCard>) {
  const { runtime, runs } = plugin
  const { consultationId, callId, since } = card
  // Any session may resume a consultation, which then stays with the one that began it.
  const elsewhere = () => (consultationId ? runs.find({ consultationId, callId }, { since })[0] : undefined)
  const [run] = await runsOfCard(runtime.ctx, runs, card)
  return changesSince(viewOf(plugin, run ?? elsewhere()), card.cursor)
}

export function viewOf({ settings, runs, outbox }: Plugin, found: AdvisorRun | undefined): CardView {
  const { ui, advisors } = settings.get()
  const { theme, showTimestamps, autoExpand } = ui
  const setup = { look: { theme, showTimestamps, autoExpand }, hasAdvisors: advisors.length > 0 }
  if (!found) return { ...setup, messages: [] }
  const { messages: stored, attachments = [], calls: _calls, lastAt: _lastAt, filesRead: _read, ...facts } = found
  const messages = stored.map((message) => ({ ...message, problem: withChinese(message.problem) }))
  const { state, consultationId, delivery } = found
  const isUnsent = delivery ? outbox.isUndelivered(found) : found.byCommand && found.remembered
  const run: RunView = {
    ...facts,
    attachments: attachments.map(({ text, ...file }) => ({ ...file, sent: text !== '' })),
    standings: standingsOf(found),
    failure: withChinese(found.failure),
    headCount: headCountOf({ seats: found.seats, messages }),
    dissenters: countDissenters(found),
    followedUp: state !== 'running' && runs.find({ consultationId }, { limit: 1 })[0]?.id !== found.id,
    handedOver: state !== 'done' || isUnsent ? undefined : delivery ? 'message' : 'result',
  }
  return { ...setup, messages, run }
}

/** Earlier versions stored problems in English alone. */
function withChinese(problem: Problem | undefined): Problem | undefined {
  return problem ? { ...problem, zh: explain(problem).zh } : undefined
}

/** The cursor has a digest for each message, so a poll carries the bubble that is streaming and not the whole chat. */
export function changesSince({ messages, ...head }: CardView, known = ''): LiveUpdate<CardDelta> {
  const digests = [head, ...messages].map((part) => hash('sha256', JSON.stringify(part), 'base64url').slice(0, 8))
  const cursor = digests.join('.')
  const running = head.run?.state === 'running'
  if (cursor === known) return { cursor, running }

  const knownDigests = known.split('.')
  const changed = messages.map((message, index) => (digests[index + 1] === knownDigests[index + 1] ? null : message))
  return { cursor, running, value: { ...head, messages: changed } }
}
