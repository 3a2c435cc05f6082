import * as sessions from '@deepseek-ai/dsh-session'
import { hostFeature, type Runtime } from '@dsh-confer/core/plugin'

const EARLIER_TYPES = ['start', 'message', 'delta', 'end', 'resume'].map((name) => `advisor-group/${name}`)

/** The host refuses a log with an event type that it does not know, and dsh-advisor-group wrote five. We write none. */
export function openEarlierSessions(runtime: Runtime): void {
  const known: unknown = Reflect.get(sessions, 'KNOWN_SESSION_EVENT_TYPES')
  runtime.reportFeature(() =>
    hostFeature({ en: 'Sessions of dsh-advisor-group', zh: 'dsh-advisor-group 的旧会话' }, known instanceof Set, {
      en: 'This host takes no more event types, so sessions with that plugin’s cards do not open.',
      zh: '该宿主不接受额外的事件类型，含旧插件卡片的会话无法打开。',
    }),
  )
  if (!(known instanceof Set)) return
  runtime.ctx.effect(() => {
    const added = EARLIER_TYPES.filter((type) => !known.has(type))
    for (const type of added) known.add(type)
    return () => added.forEach((type) => known.delete(type))
  })
}
