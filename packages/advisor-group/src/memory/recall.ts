import { eventsOf, isFromHuman, type Agent, type Session } from '@dsh-confer/core/host'
import type { Plugin } from '../plugin.ts'
import { questionsIn } from '../store/history.ts'
import { isRatedWrong } from '../store/ratings.ts'
import type { AdvisorRun, Precedent } from '../wire.ts'
import { changedFiles } from './changed-files.ts'
import { mayRead } from './privacy.ts'
import { likeness } from './same-question.ts'

export interface Recall {
  earlier: AdvisorRun
  /** It was the same question about the same things, so its advice can stand for a new consultation. */
  isSame: boolean
  precedent: Precedent
}

/** The newest finished consultation of this workspace on the same question, or else on a similar one. */
export async function recall(
  plugin: Plugin,
  run: AdvisorRun,
  caller: { agent: Agent; signal: AbortSignal },
): Promise<Recall | undefined> {
  if (!run.workspace) return undefined
  let nearest: Recall | undefined
  for (const { id, question } of questionsIn(plugin.runs.store, run.workspace)) {
    const wording = likeness(run.question, question)
    if (wording === 'different' || (wording === 'similar' && nearest)) continue
    const earlier = plugin.runs.get(id)
    if (earlier?.state !== 'done' || !mayRead(plugin, run.sessionId, earlier)) continue

    const precedent: Precedent = { at: earlier.startedAt, question, changed: [] }
    if (wording === 'same' && isAboutTheSame(run, earlier, caller.agent.session)) {
      if (wasWrong(plugin, earlier)) return { earlier, isSame: false, precedent: { ...precedent, ratedWrong: true } }
      const changed = await changedFiles(plugin, { run, earlier }, caller)
      return { earlier, isSame: true, precedent: { ...precedent, changed } }
    }
    nearest ??= { earlier, isSame: false, precedent }
  }
  return nearest
}

/** The same advice can be rated on its own card, and on each card that remembered it. */
function wasWrong({ runs, runtime }: Plugin, earlier: AdvisorRun): boolean {
  const copies = runs.find({ earlierId: earlier.consultationId }).filter((run) => run.remembered)
  return isRatedWrong(
    runtime.ledger.store,
    [earlier, ...copies].map(({ id }) => id),
  )
}

/** The run for a question that is answered from memory: the earlier chat, under the new call. */
export function remembered(run: AdvisorRun, earlier: AdvisorRun): AdvisorRun {
  const { attachments, filesRead, style, seats, unseated, lastRound, blindRanking, agreedEarly, messages } = earlier
  const chat = { attachments, filesRead, style, seats, unseated, lastRound, blindRanking, agreedEarly, messages }
  return { ...run, ...chat, workspace: undefined, remembered: true }
}

function isAboutTheSame(run: AdvisorRun, earlier: AdvisorRun, session: Session): boolean {
  const isSame = (partsOf: (run: AdvisorRun) => string[]) =>
    partsOf(run).toSorted().join('\n') === partsOf(earlier).toSorted().join('\n')
  return (
    (run.context === earlier.context || nothingSaidSince(run, earlier, session)) &&
    // A file stays the same file when it is edited, but another diff is other work.
    isSame(({ attachments = [] }) =>
      attachments.map(({ kind, name, digest }) => (kind === 'diff' ? `${name} ${digest}` : name)),
    ) &&
    (!run.chosen?.advisorIds?.length || isSame(({ seats }) => seats.map(({ id }) => id))) &&
    (!run.chosen?.style || run.style === earlier.style)
  )
}

/** A command's context is the recent conversation, which the earlier report has itself added to. */
function nothingSaidSince(run: AdvisorRun, earlier: AdvisorRun, session: Session): boolean {
  if (!run.byCommand || !earlier.byCommand || run.sessionId !== earlier.sessionId) return false
  const said = eventsOf(session).findLast((event) => event.type === 'user/message' && isFromHuman(event.data))
  return (said?.time ?? 0) <= earlier.startedAt
}
