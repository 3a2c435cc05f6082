import type { Context } from '@deepseek-ai/cordis'
import type { Session } from '@dsh-confer/core/host'
import { withDeadline } from '@dsh-confer/core/outcome'

/** The host logs a response as soon as its stream ends. Only another plugin's hold can come in between. */
const LOGGING = { timeoutMs: 120_000 }

/**
 * The id of the message that the session's running Step is about to log, or nothing if it ends without a whole one.
 * The id does not exist until the host has read the stream to its end.
 */
export async function nextMessageId(ctx: Context, session: Session): Promise<string | undefined> {
  let stopListening: (() => void) | undefined
  const logged = await withDeadline(LOGGING, async () => {
    const { promise, resolve } = Promise.withResolvers<string | undefined>()
    // On the root, so that an answer released because this plugin is unloading still gets its mark.
    stopListening = ctx.root.on('session/event', (source, event) => {
      if (source !== session) return
      if (event.type === 'assistant/message' && !event.data.interrupted) resolve(event.data.message.id)
      if (event.type === 'step/end') resolve(undefined)
    })
    return promise
  })
  stopListening?.()
  return logged.ok ? logged.value : undefined
}
