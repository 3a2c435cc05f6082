import { eventsOf, type Session } from '@dsh-confer/core/host'
import type { Runtime } from '@dsh-confer/core/plugin'
import { chargeOf } from '@dsh-confer/core/runs'
import { requestOf } from '@dsh-confer/core/turn'
import type { Trigger } from '../config/trigger.ts'
import type { ShadowSample } from '../wire.ts'
import { localSigns, verdictOn, type Query, type Verdict } from './classify.ts'
import { jevSigns } from './jev-signs.ts'
import { isRepeated, mentionsAdvisors } from './triggers.ts'
import { WISH } from './words.ts'

export type Screening = Verdict & Pick<ShadowSample, 'provider'>

export function bypass(reason: string): Screening {
  return { action: 'consult', provider: 'bypass', reason }
}

/** Decides whether a question that the model brought is worth a consultation. */
export async function screen(
  runtime: Runtime,
  query: Query,
  { session, run, trigger, signal }: { session: Session; run: { id: string }; trigger: Trigger; signal: AbortSignal },
): Promise<Screening> {
  if (!trigger.requireClassifier) return bypass('unscreened')
  const events = eventsOf(session)
  // The human's own words, because a model often leaves the mention out of its arguments.
  const request = requestOf(events)
  const typed = request?.fromHuman ? request.text : ''
  if (mentionsAdvisors(typed) || mentionsAdvisors(query.question)) return bypass('mention')
  if (WISH.test(typed)) return bypass('asked')
  if (typed && isRepeated(events)) return bypass('repeated')

  if (trigger.jev.enabled) {
    const signs = await jevSigns(runtime, query, { config: trigger.jev, chargeTo: chargeOf(session, run), signal })
    if (signs.ok) {
      const { action, reason } = verdictOn(signs.value, query.confidence, trigger)
      return { action, provider: 'jev', reason: signs.value.domain ? `${reason} (${signs.value.domain})` : reason }
    }
    if (!signal.aborted) runtime.warn(`Local rules screened a question. ${signs.failure.message}`)
  }
  return { ...verdictOn(localSigns(query), query.confidence, trigger), provider: 'local' }
}
