import { keepHistory, switchedOff, type History } from '@dsh-confer/core/history'
import type { PluginParts } from '@dsh-confer/core/plugin'
import type { RunReport, Runs } from '@dsh-confer/core/runs'
import type { Config } from './config/config.ts'
import { forgetRuns } from './memory/forget.ts'
import { forgetSamples } from './store/samples.ts'
import type { AdvisorRun } from './wire.ts'

const NO_ADVISORS = {
  name: { en: 'No advisors yet', zh: '还没有顾问' },
  detail: {
    en: 'Send /advisors --starter, or add some in Settings → Advisor group.',
    zh: '发送 /advisors --starter，或在“设置 → 顾问群”中添加。',
  },
}

export function reportOf({ question, messages, state }: AdvisorRun): RunReport {
  const synthesis = messages.findLast(({ kind }) => kind === 'synthesis')
  const advice = synthesis?.state === 'done' ? synthesis.text : undefined
  return { subject: question, advice, faults: { unchecked: state !== 'done' } }
}

export function keepConsultations(parts: PluginParts<Config> & { runs: Runs<AdvisorRun> }): History {
  const { settings, runs } = parts
  return keepHistory(parts, {
    whyIdle() {
      const { enabled, advisors } = settings.get()
      if (!enabled) return switchedOff({ en: 'Advisor group', zh: '顾问群' })
      return advisors.length === 0 ? NO_ADVISORS : undefined
    },
    remove: (ids) => forgetRuns(runs, ids),
    forgetSession: (sessionId) => forgetSamples(runs.store, { sessionId }),
  })
}
