import { randomUUID } from 'node:crypto'
import type { Session } from '@dsh-confer/core/host'
import { chargeOf, newRun } from '@dsh-confer/core/runs'
import { maskSecrets } from '@dsh-confer/core/text'
import type { Plugin } from '../plugin.ts'
import type { Query } from '../screening/classify.ts'
import { bypass, screen, type Screening } from '../screening/screen.ts'
import { recordSample } from '../store/samples.ts'
import type { AdvisorRun, Style } from '../wire.ts'
import { chooseSeats } from './seats.ts'
import { skip, type Skip } from './skip.ts'

export const LIMITS = { question: 16_000, followUp: 16_000, questionEn: 16_000, context: 60_000, sessionId: 500 }
/** Follow-ups cost no quota, so something else has to bound them. */
const ROUND_LIMIT = 20

export interface Request extends Partial<Query> {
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

/** The run that a request starts or resumes, or the reason for none. A new consultation takes from the quota. */
export async function admit(plugin: Plugin, ask: Request, caller: Caller): Promise<AdvisorRun | Skip> {
  const refusal = refuseArguments(ask) ?? refuseNow(plugin, caller.session)
  if (refusal) return refusal
  return ask.sessionId?.trim() ? continued(plugin, ask, caller) : opened(plugin, ask, caller)
}

function refuseNow({ settings, runtime }: Plugin, session: Session): Skip | undefined {
  if (!settings.get().enabled) return skip('disabled')
  const capped = runtime.ledger.refusal(chargeOf(session))
  return capped && skip('token-cap', capped.failure.message)
}

function refuseArguments(ask: Request): Skip | undefined {
  const { confidence = 1 } = ask
  if (!(confidence >= 0 && confidence <= 1)) return skip('invalid-confidence')
  for (const [key, limit] of Object.entries(LIMITS)) {
    const { length } = ask[key as keyof typeof LIMITS] ?? ''
    if (length > limit) return skip('content-too-large', `${key} has ${length} characters, and may have ${limit}.`)
  }
  return undefined
}

async function opened(plugin: Plugin, ask: Request, caller: Caller): Promise<AdvisorRun | Skip> {
  const config = plugin.settings.get()
  const seats = chooseSeats(config, ask.advisorIds)
  if ('reason' in seats) return seats
  const question = maskSecrets(ask.question?.trim() ?? '')
  if (!question) return skip('missing-question')

  const { confidence, questionEn } = ask
  const run = blankRun(ask, caller)
  const screening = caller.byCommand
    ? bypass('command')
    : await screen(plugin.runtime, { question, questionEn, confidence }, { ...caller, run, trigger: config.trigger })
  caller.signal.throwIfAborted()
  const escalated = screening.action === 'consult'
  const launched = escalated && (await plugin.quota.take(config.quota))
  if (config.trigger.requireClassifier) {
    const { provider, reason } = screening
    recordSample(plugin.runs.store, { question, provider, reason, escalated, launched, confidence })
  }
  if (!launched) return skip(REASON_BY_ACTION[screening.action])

  plugin.runtime.ledger.score('consultation')
  const { style, maxRounds, autoDeepen, stopWhenAgreed } = config.discussion
  return {
    ...run,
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

function continued(plugin: Plugin, ask: Request, caller: Caller): AdvisorRun | Skip {
  const latest = plugin.runs.find({ consultationId: ask.sessionId?.trim() ?? '' }).at(-1)
  if (!latest) return skip('session-not-found')
  if (latest.state === 'running') return skip('session-running')

  const question = maskSecrets(ask.followUp?.trim() ?? '')
  if (!question) {
    if (latest.state === 'done') return skip('missing-follow-up')
    return { ...latest, calls: [...latest.calls, { id: caller.callId, at: Date.now() }] }
  }
  const round = Math.max(latest.firstRound, ...latest.messages.map((message) => message.round)) + 1
  if (round > ROUND_LIMIT) return skip('max-rounds-reached', `A consultation has at most ${ROUND_LIMIT} rounds.`)
  const seats = ask.advisorIds?.length ? chooseSeats(plugin.settings.get(), ask.advisorIds) : latest.seats
  if ('reason' in seats) return seats
  return {
    ...blankRun(ask, caller),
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

function blankRun({ context = '' }: Request, { session, callId }: Caller) {
  return { ...newRun(session, callId), context: maskSecrets(context.trim()), messages: [] }
}
