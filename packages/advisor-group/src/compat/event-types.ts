import { acceptEventTypes } from '@dsh-confer/core/host'
import { featureStatus, type Runtime } from '@dsh-confer/core/plugin'

const EARLIER_TYPES = ['start', 'message', 'delta', 'end', 'resume'].map((name) => `advisor-group/${name}`)

/** dsh-advisor-group wrote event types of its own into session logs. We write none. */
export function openEarlierSessions(runtime: Runtime): void {
  const accepted = acceptEventTypes(runtime.ctx, EARLIER_TYPES)
  runtime.reportFeature(() =>
    featureStatus({ en: 'Sessions of dsh-advisor-group', zh: 'dsh-advisor-group 的旧会话' }, accepted, {
      en: 'This host takes no more event types, so sessions with that plugin’s cards do not open.',
      zh: '该宿主不接受额外的事件类型，含旧插件卡片的会话无法打开。',
    }),
  )
}
