import { eventsOf, isSubagent, isTitleEvent, onAgentOpened, type Session } from '@dsh-confer/core/host'
import type { Plugin } from '../plugin.ts'

/** Marks sessions as soon as they are private, even with swarm switched off, because other plugins read the marks. */
export function watchPrivacy({ runtime, settings, roster, router, dispatcher, privateSessions }: Plugin): void {
  function observe(session: Session): void {
    if (!isSubagent(session.header)) roster.observe({ header: session.header, events: eventsOf(session) })
  }

  let seenWords = ''
  function observeAll(): void {
    const words = privateSessions.words().map(({ word }) => word)
    if (words.join() === seenWords) return
    seenWords = words.join()
    if (words.length > 0) runtime.background('Finding private sessions', roster.survey({ readingMs: Infinity }))
  }

  onAgentOpened(runtime.ctx, ({ session }) => observe(session))
  runtime.ctx.on('session/event', (session, event) => isTitleEvent(event) && observe(session))
  settings.onChange(observeAll)
  observeAll()
  privateSessions.onChange(() => runtime.background('Ending asks of a private session', dispatcher.endPrivateAsks()))
  // Not after the usual delay: the text is to leave the disk now.
  privateSessions.onChange(() => runtime.background('Erasing a private session', router.sync()))
}
