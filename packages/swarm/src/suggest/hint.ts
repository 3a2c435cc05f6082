import { askJev } from '@dsh-confer/core/calls'
import { injectedMessage, isFromHuman, isSubagent, textOf, type UserMessage } from '@dsh-confer/core/host'
import { withDeadline } from '@dsh-confer/core/outcome'
import { chargeOf } from '@dsh-confer/core/runs'
import { clip, fence } from '@dsh-confer/core/text'
import { PLUGIN } from '../authority/peer-mark.ts'
import type { SwarmConfig } from '../config.ts'
import type { Plugin } from '../plugin.ts'
import type { Decision } from '../wire.ts'
import { rankLocally, sessionChoice, type Ranked, type Ranking, type Search } from './candidates.ts'
import { pointsElsewhere } from './cues.ts'
import { logDecision } from './decisions.ts'

const MESSAGE_LIMIT = 4000
/** The user's Turn waits for a hint, so it gets this long, and Jev's timeout on top if Jev is used. */
const LOCAL_MS = 4000
/** Nobody asked for a hint, so it makes do with what is known after this long for unread logs, and again for the index. */
const CATCH_UP_MS = 100
const THRESHOLD = 0.6

type Verdict = Pick<Decision, 'engine' | 'confidence' | 'fallback' | 'fallbackZh'> & { session?: Ranked }

function usesJev({ routingEngine, jev }: SwarmConfig): boolean {
  return routingEngine === 'jev' || Boolean(jev.apiKey || jev.apiKeyEnv)
}

/** Follows a human's message with the name of a session that may know. It is appended, so the cache stays warm. */
export function offerHints(plugin: Plugin): void {
  const { runtime, settings } = plugin
  runtime.ctx.on('agent/pre-step', async ({ agent, messages, signal }, next) => {
    const decision = await next()
    const human = messages.findLast(isFromHuman)
    if (!human || decision.kind !== 'enter' || isSubagent(agent.session.header)) return decision

    const config = settings.get()
    const question = clip(textOf(human.content), MESSAGE_LIMIT)
    if (!wantsHint(config, question)) return decision

    const timeoutMs = LOCAL_MS + (usesJev(config) ? config.jev.timeoutMs : 0)
    const hinting = withDeadline({ timeoutMs, signals: [signal, runtime.unloading] }, (stop) =>
      hintFor(plugin, config, { asker: agent, question, signal: stop }),
    )
    const hint = await runtime.track(hinting)
    if (!hint.ok && hint.failure.cause !== 'stopped') runtime.warn(`A hint was skipped: ${hint.failure.message}`)
    return hint.ok && hint.value ? { ...decision, messages: [...decision.messages, hint.value] } : decision
  })
}

function wantsHint({ enabled, routingEnabled, routingAsk }: SwarmConfig, message: string): boolean {
  if (!enabled || !routingEnabled || routingAsk === 'off' || message.trim() === '') return false
  return routingAsk === 'always' || pointsElsewhere(message)
}

async function hintFor(plugin: Plugin, config: SwarmConfig, search: Search): Promise<UserMessage | undefined> {
  const survey = await plugin.roster.survey({ signal: search.signal, readingMs: CATCH_UP_MS, listingAgeMs: Infinity })
  if (!survey.ok) throw new Error(survey.failure.message)
  // A private session's messages must not reach Jev, or be passed on, unless its user says so.
  if (survey.value.entries.some(({ id, excluded }) => excluded && id === search.asker.id)) return undefined
  // The first pass gets the usual time, because headless exits before a background one would start.
  const catchUpMs = plugin.router.status().state === 'waiting' ? undefined : CATCH_UP_MS
  const ranking = await rankLocally(plugin, survey.value, { ...search, catchUpMs })
  const [best] = ranking.candidates
  // Someone who names the session needs no hint.
  if (!best || (config.routingAsk === 'gated' && best.why.kind !== 'content')) return undefined

  const { session, ...decision } = usesJev(config) ? await jevVerdict(plugin, ranking, search) : localVerdict(ranking)
  logDecision(plugin.runs.store, { kind: 'hint', pick: session?.sessionId, ...decision })
  if (!session) return undefined
  return injectedMessage(search.asker.session.header, {
    plugin: PLUGIN,
    form: 'notice',
    summary: session.name,
    text: [
      'Another session may already know about this:',
      fence('session', session.name, { id: session.sessionId }),
      'If that would help, call ask_session with its id as the target. Otherwise ignore this.',
    ].join('\n'),
  })
}

function localVerdict({ fits, candidates }: Ranking): Verdict {
  return { engine: 'local', session: fits ? candidates[0] : undefined }
}

async function jevVerdict({ runtime, settings }: Plugin, ranking: Ranking, search: Search): Promise<Verdict> {
  const judged = await askJev(runtime, {
    config: settings.get().jev,
    purpose: 'hint',
    chargeTo: chargeOf(search.asker.session),
    state: search.question,
    questions: {
      ask: { type: 'noul', instructions: "Does this message need something that the user's other work sessions know?" },
      sensitive: {
        type: 'noul',
        instructions: 'Is this message too private or confidential to pass to another session?',
      },
      pick: sessionChoice(ranking.candidates),
    },
    signal: search.signal,
  })
  if (!judged.ok) return { ...localVerdict(ranking), fallback: judged.failure.message, fallbackZh: judged.failure.zh }
  const { ask, sensitive, pick } = judged.value
  if (!ask || !sensitive || !pick)
    return { ...localVerdict(ranking), fallback: 'Jev left a question unanswered.', fallbackZh: 'Jev 有问题未作答。' }

  const worthAsking = ask.noul >= THRESHOLD && sensitive.noul < THRESHOLD
  const session = ranking.candidates.find(({ sessionId }) => worthAsking && sessionId === pick.choice)
  return { engine: 'jev', confidence: ask.noul, session }
}
