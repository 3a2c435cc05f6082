import { askJev } from '@dsh-confer/core/calls'
import type { Agent } from '@dsh-confer/core/host'
import { chargeOf } from '@dsh-confer/core/runs'
import { clip } from '@dsh-confer/core/text'
import type { Plugin } from '../plugin.ts'
import type { IndexStatus } from '../routing/index.ts'
import { isAskable, viewOf } from '../sessions/entry.ts'
import type { Survey } from '../sessions/roster.ts'
import type { Candidate, CandidateReason } from '../wire.ts'
import { logDecision } from './decisions.ts'

/** Jev chooses among more sessions than are shown, so that it can lift one that words alone ranked low. */
const POOL = 8
const JEV_CONFIDENCE = 0.75
const DESCRIPTION_LIMIT = 600

export interface Search {
  asker: Agent
  question: string
  /** An English version, which also finds sessions held in English. */
  questionEn?: string
  phrasings?: string[]
  catchUpMs?: number
  signal: AbortSignal
}

export type Ranked = Candidate & { why: CandidateReason; score: number; isNear: boolean }

export interface Ranking {
  /** When false, the candidates are only the nearest. */
  fits: boolean
  candidates: Ranked[]
  /** Some sessions' text has not been searched. */
  caveat?: string
}

export async function rankLocally({ router }: Plugin, survey: Survey, search: Search): Promise<Ranking> {
  const sessions = survey.entries.filter((entry) => isAskable(entry) && entry.id !== search.asker.id)
  const { question, questionEn = '', catchUpMs, signal } = search
  const phrasings = [questionEn, ...(search.phrasings ?? [])]
  const { fits, candidates, index } = await router.route({
    question,
    phrasings,
    sessions,
    limit: POOL,
    catchUpMs,
    signal,
  })
  const ranked = candidates.flatMap(({ sessionId, reason, ...evidence }) => {
    const entry = sessions.find(({ id }) => id === sessionId)
    return entry ? [{ ...viewOf(entry), why: reason, ...evidence }] : []
  })
  return { fits, candidates: ranked, caveat: caveatOf(index) }
}

/** The sessions that may know, best first, or else the nearest. Nothing is delivered. */
export async function proposeSessions(plugin: Plugin, survey: Survey, search: Search): Promise<Ranking> {
  const { routingEngine, routingTopN, jev } = plugin.settings.get()
  const local = await rankLocally(plugin, survey, search)
  const { candidates, caveat } = local
  const conclude = (
    { fits, candidates: chosen }: Ranking,
    decision: Pick<Parameters<typeof logDecision>[1], 'engine' | 'confidence' | 'fallback' | 'fallbackZh'>,
  ) => {
    logDecision(plugin.runs.store, { kind: 'route', pick: fits ? chosen[0]?.sessionId : undefined, ...decision })
    return { fits, candidates: chosen.slice(0, routingTopN), caveat }
  }
  if (routingEngine === 'local' || candidates.length === 0) return conclude(local, { engine: 'local' })

  const judged = await askJev(plugin.runtime, {
    config: jev,
    purpose: 'route',
    chargeTo: chargeOf(search.asker.session),
    state: search.questionEn ?? search.question,
    questions: { route: sessionChoice(candidates) },
    signal: search.signal,
  })
  if (!judged.ok)
    return conclude(local, { engine: 'local', fallback: judged.failure.message, fallbackZh: judged.failure.zh })
  const { choice, confidence = 0 } = judged.value.route ?? {}
  if (confidence < JEV_CONFIDENCE)
    return conclude(local, { engine: 'local', confidence, fallback: 'Jev was not sure.', fallbackZh: 'Jev 没有把握。' })
  const picked = reranked(candidates, choice)
  return conclude({ fits: picked.length > 0, candidates: picked }, { engine: 'jev', confidence })
}

/** A closed set: Jev can pick only one of these sessions, or none. */
export function sessionChoice(candidates: Ranked[]) {
  const described = candidates.map(({ sessionId, name, duty, excerpt }) => {
    const description = [name, duty, excerpt].filter(Boolean).join('\n')
    return [sessionId, clip(description, DESCRIPTION_LIMIT)] as const
  })
  const criteria: Record<string, string> = { ...Object.fromEntries(described), none: 'None of them would know.' }
  return {
    type: 'choice',
    instructions: 'Which of these work sessions most likely knows the answer?',
    criteria,
  } as const
}

function reranked(candidates: Ranked[], choice: string | undefined): Ranked[] {
  const picked = candidates.find(({ sessionId }) => sessionId === choice)
  // "None" does not overrule a session that the question names.
  if (!picked) return candidates.filter(({ why }) => why.kind !== 'content')
  return [{ ...picked, pickedByJev: true }, ...candidates.filter((candidate) => candidate !== picked)]
}

function caveatOf(index: IndexStatus): string | undefined {
  if (index.state === 'ready') return undefined
  if (index.state === 'failed') return `The search index failed, so only names were matched: ${index.cause}`
  return 'The search index is still being built, so some sessions were not searched.'
}
