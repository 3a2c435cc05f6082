import { injectedMessage, type Agent } from '@dsh-confer/core/host'
import { objectionToClaims } from './claims/wording.ts'
import { objectionOfReviewer } from './review/wording.ts'
import type { ReviewRun } from './store.ts'
import type { About, Objection } from './wire.ts'

/** What can be sent back about an answer. Each gives nothing if the run has no such objection. */
const OBJECTIONS: Record<About, (run: ReviewRun) => Objection | undefined> = {
  claims: objectionToClaims,
  objection: objectionOfReviewer,
}

export const TOPICS = Object.keys(OBJECTIONS) as About[]

export function objectionTo(run: ReviewRun, about: About): Objection | undefined {
  return OBJECTIONS[about](run)
}

/** A fork shares its parent's answers, so each session keeps its own count. */
export function wasSentBack({ sentBack = [] }: ReviewRun, sessionId: string, about: About): boolean {
  return sentBack.some((sent) => sent.sessionId === sessionId && sent.about === about)
}

/** Gives the agent the objection before its next Step, or in a new Turn if it is idle. The caller saves the run. */
export function sendBack(agent: Agent, run: ReviewRun, about: About): void {
  const objection = objectionTo(run, about)
  if (!objection || wasSentBack(run, agent.session.id, about)) return
  const { text, summary } = objection
  const data = { about, ...objection.data }
  agent.steer(injectedMessage(agent.session.header, { plugin: 'self-review', form: 'notice', text, summary, data }))
  run.sentBack = [...(run.sentBack ?? []), { sessionId: agent.session.id, about }]
}
