import * as v from 'valibot'
import type { Plugin } from '../plugin.ts'

/** dsh-self-review's indicator read this, without a token. */
export function serveState({ routes, active }: Plugin): void {
  routes.getPublic(
    'state',
    v.object({ sessionId: v.optional(v.pipe(v.string(), v.maxLength(256))) }),
    ({ sessionId }) => {
      const answer = [...active].findLast(
        ({ session, checkingSince }) => checkingSince !== undefined && (!sessionId || session.id === sessionId),
      )
      if (!answer) return { reviewing: false }
      return { reviewing: true, startedAt: answer.checkingSince, draftChars: answer.draftChars }
    },
  )
}
