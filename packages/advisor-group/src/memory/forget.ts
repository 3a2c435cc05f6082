import type { Outcome } from '@dsh-confer/core/outcome'
import type { Runs } from '@dsh-confer/core/runs'
import { forgetSamples } from '../store/samples.ts'
import type { AdvisorRun } from '../wire.ts'

/** Deletes runs with all that repeats their text: later follow-ups, remembered copies, mentions and screening samples. */
export async function forgetRuns(runs: Runs<AdvisorRun>, ids: string[] | 'all'): Promise<Outcome<unknown>> {
  if (ids === 'all') {
    forgetSamples(runs.store, 'all')
    return runs.remove('all')
  }
  const doomed = new Set(ids)
  for (const { consultationId, firstRound, question } of ids.flatMap((id) => runs.get(id) ?? [])) {
    for (const run of runs.find({ consultationId })) if (run.firstRound >= firstRound) doomed.add(run.id)
    for (const run of runs.find({ earlierId: consultationId })) {
      if (run.remembered) doomed.add(run.id)
      else if (run.state !== 'running' && firstRound === 1) runs.save({ ...run, precedent: undefined })
    }
    forgetSamples(runs.store, { question })
  }
  return runs.remove([...doomed])
}
