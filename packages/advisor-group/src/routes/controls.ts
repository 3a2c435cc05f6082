import { eventsOf, wakeSession } from '@dsh-confer/core/host'
import { explain } from '@dsh-confer/core/outcome'
import { chargeOf } from '@dsh-confer/core/runs'
import { Id, RouteError, SessionQuery, stoppedOrRefuse, valueOrRefuse } from '@dsh-confer/core/web'
import * as v from 'valibot'
import { skipSpeaker } from '../advisor/speak.ts'
import { startDiscussion } from '../consultation/discuss.ts'
import { lostItsResult } from '../consultation/post.ts'
import type { Plugin } from '../plugin.ts'
import type { AdvisorRun } from '../wire.ts'

const SWITCHED_OFF = { en: 'The advisor group is switched off in settings.', zh: '顾问群已在设置中关闭。' }

/** Stop, Resume and Skip. Pressing one twice is not an error, and the reply says whether this press did it. */
export function serveControls(plugin: Plugin): void {
  const { routes, runs, outbox, runtime } = plugin

  function latest(consultationId: string): AdvisorRun {
    const [run] = runs.find({ consultationId }, { limit: 1 })
    if (!run) throw new RouteError(404, { en: 'There is no such consultation.', zh: '没有这次咨询的记录。' })
    return run
  }

  routes.post('stop', SessionQuery, async ({ sessionId }) => ({
    stopped: stoppedOrRefuse(await runs.stop(latest(sessionId).id)),
  }))

  routes.post('resume', SessionQuery, async ({ sessionId }) => {
    const agent = valueOrRefuse(await wakeSession(runtime.ctx, latest(sessionId).sessionId, runtime.unloading))
    // Read again, since another press may have resumed it while the session woke.
    const run = latest(sessionId)
    const isUnsent = run.delivery
      ? outbox.isUndelivered(run)
      : run.remembered || lostItsResult(eventsOf(agent.session), run)
    if (run.state === 'running' || (run.state === 'done' && !isUnsent)) return { resumed: false }

    if (!plugin.settings.get().enabled) throw new RouteError(409, SWITCHED_OFF)
    const capped = runtime.ledger.refusal(chargeOf(agent.session))
    if (capped) throw new RouteError(409, explain(capped.failure))
    return { resumed: (await startDiscussion(plugin, run, { agent, delivery: 'due' })) !== undefined }
  })

  routes.post('skip', v.object({ sessionId: Id, advisorId: Id }), ({ sessionId, advisorId }) => {
    const speaking = latest(sessionId).messages.find(
      (said) => said.advisorId === advisorId && said.state === 'streaming',
    )
    return { skipped: speaking !== undefined && stoppedOrRefuse(skipSpeaker(speaking) ? 'stopped' : 'elsewhere') }
  })
}
