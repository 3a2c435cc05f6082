import type { SessionEvent } from '@deepseek-ai/dsh-session'
import { paced } from '../../outcome/paced.ts'
import { latestTurnNumber, stepsNewestFirst, type Step } from '../steps.ts'
import { actionsOf, type Action } from './actions.ts'
import { entryReader, type Entry, type Project } from './entries.ts'
import { applyHindsight } from './hindsight.ts'

const EARLIER_STEPS = 150

/** What a session ran and changed, oldest first. */
export interface WorkRecord {
  entries: Entry[]
  /** Whether it goes back to the session's start. */
  complete: boolean
}

/** All of the latest Turn, and the Steps just before it. */
export async function recordOf(events: readonly SessionEvent[], project: Project): Promise<WorkRecord> {
  const turn = latestTurnNumber(events)
  const steps: Step[] = []
  let earlier = 0
  for await (const step of paced(stepsNewestFirst(events))) {
    if (step.turn !== turn && ++earlier > EARLIER_STEPS) break
    steps.push(step)
  }
  return { entries: await entriesOf(await actionsOf(steps.toReversed()), project), complete: earlier <= EARLIER_STEPS }
}

export async function entriesOf(actions: readonly Action[], project: Project = {}): Promise<Entry[]> {
  const read = entryReader(project)
  const entries: Entry[] = []
  for await (const action of paced(actions)) entries.push(...read(action))
  applyHindsight(entries)
  return entries
}
