import { randomUUID } from 'node:crypto'
import type { Session } from '@dsh-confer/core/host'
import { chargeOf } from '@dsh-confer/core/runs'
import { maskSecrets } from '@dsh-confer/core/text'
import type { Query } from '../gate/classify.ts'
import { bypass, screen, type Screening } from '../gate/screen.ts'
import { recordSample } from '../store/samples.ts'
import type { Sitting, Style } from '../wire.ts'
import type { Desk } from './desk.ts'
import { chooseSeats } from './seats.ts'
import { skip, type Skip } from './skip.ts'

export const LIMITS = { question: 16_000, followUp: 16_000, questionEn: 16_000, context: 60_000, sessionId: 500 }
/** Follow-ups cost no quota, so something else has to bound them. */
const ROUND_LIMIT = 20

export interface Ask extends Partial<Query> {
  context?: string
  advisorIds?: string[]
  style?: Style
  sessionId?: string
  followUp?: string
}

export interface Caller {
  session: Session
  callId: string
  signal: AbortSignal
  /** The human typed `/advisors`. */
  byCommand?: boolean
}

/** The sitting that a request starts or resumes, or the reason for none. A new consultation takes from the quota. */
export async function admit(desk: Desk, ask: Ask, caller: Caller): Promise<Sitting | Skip> {
  const refusal = refuseArguments(ask) ?? refuseNow(desk, caller.session)
  if (refusal) return refusal
  return ask.sessionId?.trim() ? continued(desk, ask, caller) : opened(desk, ask, caller)
}

export function refuseNow({ settings, runtime }: Desk, session: Session): Skip | undefined {
  if (!settings.get().enabled) return skip('disabled')
  const capped = runtime.ledger.refusal(chargeOf(session))
  return capped && skip('token-cap', capped.failure.message)
}

function refuseArguments(ask: Ask): Skip | undefined {
  const { confidence = 1 } = ask
  if (!(confidence >= 0 && confidence <= 1)) return skip('invalid-confidence')
  for (const [key, limit] of Object.entries(LIMITS)) {
    const { length } = ask[key as keyof typeof LIMITS] ?? ''
    if (length > limit) return skip('content-too-large', `${key} has ${length} characters, and may have ${limit}.`)
  }
  return undefined
}

async function opened(desk: Desk, ask: Ask, caller: Caller): Promise<Sitting | Skip> {
  const config = desk.settings.get()
  const seats = chooseSeats(config, ask.advisorIds)
  if ('reason' in seats) return seats
  const question = maskSecrets(ask.question?.trim() ?? '')
  if (!question) return skip('missing-question')

  const { confidence, questionEn } = ask
  const screening = caller.byCommand
    ? bypass('command')
    : await screen(desk.runtime, { question, questionEn, confidence }, { ...caller, trigger: config.trigger })
  caller.signal.throwIfAborted()
  const escalated = screening.action === 'consult'
  const launched = escalated && desk.quota.take(config.quota)
  if (config.trigger.requireClassifier) {
    const { provider, reason } = screening
    recordSample(desk.store, { question, provider, reason, escalated, launched, confidence })
  }
  if (!launched) return skip(REASON_BY_ACTION[screening.action])

  desk.runtime.ledger.score('consultation')
  const { style, maxRounds, autoDeepen, stopWhenAgreed } = config.discussion
  return {
    ...blankSitting(ask, caller),
    consultationId: randomUUID(),
    question,
    style: ask.style ?? style,
    seats,
    firstRound: 1,
    lastRound: maxRounds,
    autoDeepen,
    stopWhenAgreed,
  }
}

const REASON_BY_ACTION = {
  consult: 'daily-limit-reached',
  search: 'web-search-recommended',
  decline: 'classifier-rejected',
} as const satisfies Record<Screening['action'], string>

function continued(desk: Desk, ask: Ask, caller: Caller): Sitting | Skip {
  const latest = desk.archive.sittingsOf(ask.sessionId?.trim() ?? '').at(-1)
  if (!latest) return skip('session-not-found')
  if (latest.status === 'running') return skip('session-running')

  const question = maskSecrets(ask.followUp?.trim() ?? '')
  if (!question) {
    if (latest.status === 'done') return skip('missing-follow-up')
    return { ...latest, calls: [...latest.calls, { id: caller.callId, at: Date.now() }] }
  }
  const round = Math.max(latest.firstRound, ...latest.messages.map((message) => message.round)) + 1
  if (round > ROUND_LIMIT) return skip('max-rounds-reached', `A consultation has at most ${ROUND_LIMIT} rounds.`)
  const seats = ask.advisorIds?.length ? chooseSeats(desk.settings.get(), ask.advisorIds) : latest.seats
  if ('reason' in seats) return seats
  return {
    ...blankSitting(ask, caller),
    consultationId: latest.consultationId,
    question,
    style: ask.style ?? latest.style,
    seats,
    firstRound: round,
    lastRound: round,
    autoDeepen: false,
    stopWhenAgreed: false,
  }
}

function blankSitting({ context = '' }: Ask, { session, callId }: Caller) {
  const startedAt = Date.now()
  return {
    id: randomUUID(),
    sessionId: session.id,
    calls: [{ id: callId, at: startedAt }],
    startedAt,
    context: maskSecrets(context.trim()),
    messages: [],
    status: 'running',
  } satisfies Partial<Sitting>
}
