import { eventsOf, wakeSession } from '@dsh-confer/core/host'
import { RouteError, SessionQuery, stoppedOrRefuse, valueOrRefuse } from '@dsh-confer/core/web'
import { refuseNow } from '../consultation/admit.ts'
import { startDiscussion } from '../consultation/discuss.ts'
import { lostItsResult } from '../consultation/post.ts'
import type { Plugin } from '../plugin.ts'
import type { AdvisorRun } from '../wire.ts'

/** Stop and Resume. Pressing either twice is not an error, and the reply says whether this press did it. */
export function serveControls(plugin: Plugin): void {
  const { routes, runs, outbox, runtime } = plugin

  function latest(consultationId: string): AdvisorRun {
    const [run] = runs.find({ consultationId }, { limit: 1 })
    if (!run) throw new RouteError(404, 'There is no such consultation.')
    return run
  }

  routes.post('stop', SessionQuery, async ({ sessionId }) => ({
    stopped: stoppedOrRefuse(await runs.stop(latest(sessionId).id)),
  }))

  routes.post('resume', SessionQuery, async ({ sessionId }) => {
    const agent = valueOrRefuse(await wakeSession(runtime.ctx, latest(sessionId).sessionId, runtime.unloading))
    // Read again, since another press may have resumed it while the session woke.
    const run = latest(sessionId)
    const isUnsent = run.delivery ? outbox.isUndelivered(run) : lostItsResult(eventsOf(agent.session), run)
    if (run.state === 'running' || (run.state === 'done' && !isUnsent)) return { resumed: false }

    const refusal = refuseNow(plugin, agent.session)
    if (refusal) throw new RouteError(409, refusal.message)
    return { resumed: (await startDiscussion(plugin, run, { agent, delivery: 'due' })) !== undefined }
  })
}
