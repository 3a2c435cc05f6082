import { wakeSession } from '@dsh-confer/core/host'
import { Cursor, Id, liveUpdate, RouteError, valueOrRefuse } from '@dsh-confer/core/web'
import * as v from 'valibot'
import { itemsAbout } from '../history/items.ts'
import type { Plugin } from '../plugin.ts'
import { objectionTo, sendBack, TOPICS, wasSentBack } from '../send-back.ts'
import type { FactsView } from '../wire.ts'
import { faultsOf } from './wording.ts'

const AnswerQuery = v.object({ sessionId: Id, messageId: Id, cursor: Cursor })
const SendBackBody = v.object({ sessionId: Id, messageId: Id, about: v.picklist(TOPICS) })

export function serveClaims({ runtime, routes, runs, history }: Plugin): void {
  // By message, so that a fork shows the facts of the answers that it inherited.
  routes.get('facts', AnswerQuery, ({ sessionId, messageId, cursor }) => {
    const [run] = runs.find({ messageId })
    const view: FactsView = {
      runId: run?.id,
      facts: run?.facts,
      faults: faultsOf(run?.claims),
      error: run?.factsError,
      sentBack: TOPICS.filter((about) => run && wasSentBack(run, sessionId, about)),
    }
    return liveUpdate(view, run?.state === 'running', cursor)
  })

  routes.post('send-back', SendBackBody, async ({ sessionId, messageId, about }) => {
    const agent = valueOrRefuse(await wakeSession(runtime.ctx, sessionId, runtime.unloading))
    const [run] = runs.find({ messageId })
    if (!run || !objectionTo(run, about))
      throw new RouteError(404, { en: 'This answer has nothing to send back.', zh: '这条回答没有可退回的内容。' })
    sendBack(agent, run, about)
    runs.save(run)
    history.rate(run.id, itemsAbout(run, about), 'useful')
    return {}
  })
}
