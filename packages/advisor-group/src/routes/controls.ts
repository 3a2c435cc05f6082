import { eventsOf, wakeSession } from '@dsh-confer/core/host'
import { RouteError, valueOrRefuse } from '@dsh-confer/core/web'
import * as v from 'valibot'
import { refuseNow } from '../consultation/admit.ts'
import type { Desk } from '../consultation/desk.ts'
import { hasReachedPrimary } from '../consultation/hand-over.ts'
import type { Sitting } from '../wire.ts'
import { Id } from './card.ts'

const Consultation = v.object({ sessionId: Id })

/** Stop and Resume. Pressing either twice is not an error, and the reply says whether this press did it. */
export function serveControls(desk: Desk): void {
  const { routes, runner, runtime } = desk

  function latest(consultationId: string): Sitting {
    const sitting = desk.archive.sittingsOf(consultationId).at(-1)
    if (!sitting) throw new RouteError(404, 'There is no such consultation.')
    return sitting
  }

  routes.post('stop', Consultation, async ({ sessionId }) => {
    if (await runner.stop(sessionId)) return { stopped: true }
    if (latest(sessionId).status === 'running') throw new RouteError(409, 'It runs in another DSH process.')
    return { stopped: false }
  })

  routes.post('resume', Consultation, async ({ sessionId }) => {
    const agent = valueOrRefuse(await wakeSession(runtime.ctx, latest(sessionId).sessionId, runtime.unloading))
    // Read again, since another press may have resumed it while the session woke.
    const sitting = latest(sessionId)
    if (sitting.status === 'running') return { resumed: false }
    if (sitting.status === 'done' && hasReachedPrimary(eventsOf(agent.session), sitting)) return { resumed: false }

    const refusal = refuseNow(desk, agent.session)
    if (refusal) throw new RouteError(409, refusal.message)
    return { resumed: runner.start(sitting, { agent, handOver: 'message' }) !== undefined }
  })
}
