import { APP_IDENTITY } from '@deepseek-ai/dsh-llm'
import type { FeatureStatus } from '../wire.ts'

const TESTED_HOSTS = ['0.2.1-rc.2', '0.1.0-rc.8']

/** The first Status row. The version is only for people to read: code looks for features instead. */
export function describeHost(version = APP_IDENTITY.version): FeatureStatus {
  const detail = TESTED_HOSTS.includes(version)
    ? { en: 'Confer is tested on this version.', zh: 'Confer 已在此版本上测试。' }
    : {
        en: `Confer is tested on ${TESTED_HOSTS.join(' and ')} only. Name this version when you report a problem.`,
        zh: `Confer 仅在 ${TESTED_HOSTS.join(' 和 ')} 上测试过，反馈问题时请注明当前版本。`,
      }
  return { name: { en: `DSH ${version}`, zh: `DSH ${version}` }, available: true, detail }
}
