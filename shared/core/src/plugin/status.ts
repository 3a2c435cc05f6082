import { hasCredentialStore } from '../host/credentials.ts'
import { hostGuardsRequests } from '../host/guard.ts'
import { optionalService } from '../host/services.ts'
import { hasSubagents } from '../host/subagents.ts'
import type { FeatureStatus, Localized } from '../wire.ts'
import type { Runtime } from './runtime.ts'

/** A Status row for something that the host either has or lacks. */
export function hostFeature(name: Localized, available: boolean, whenMissing: Localized): FeatureStatus {
  return { name, available, detail: available ? { en: 'Found.', zh: '已检测到。' } : whenMissing }
}

export function childAgentsFeature(runtime: Runtime, whenMissing: Localized): FeatureStatus {
  return hostFeature({ en: 'Child agents', zh: '子智能体' }, hasSubagents(runtime.ctx), whenMissing)
}

/** Adds the Status rows for what every plugin relies on. */
export function reportHostFeatures(runtime: Runtime): void {
  const { ctx } = runtime
  const has = (service: string) => optionalService(ctx, service) !== undefined

  runtime.reportFeature(() =>
    hostFeature({ en: 'Live settings', zh: '实时设置' }, has('settings'), {
      en: 'The host has no settings service, so only the patch file applies.',
      zh: '宿主没有设置服务，仅补丁文件生效。',
    }),
  )
  runtime.reportFeature(() =>
    hostFeature({ en: 'Credential store', zh: '凭据存储' }, hasCredentialStore(ctx), {
      en: 'The host has none, so keys come from the environment only.',
      zh: '宿主没有凭据存储，密钥只能来自环境变量。',
    }),
  )
  runtime.reportFeature(() => ({
    name: { en: 'Web routes', zh: '网页接口' },
    available: has('webServer'),
    detail: describeRoutes(has('webServer'), hostGuardsRequests(ctx)),
  }))
}

function describeRoutes(served: boolean, guardedByHost: boolean): Localized {
  if (!served) return { en: 'No web server, so no cards or settings page.', zh: '没有网页服务，因此没有卡片和设置页。' }
  if (guardedByHost) return { en: "Behind the host's login and a per-boot token.", zh: '受宿主登录和启动令牌保护。' }
  return { en: 'Loopback and same origin only, with a per-boot token.', zh: '仅限本机同源访问，并需启动令牌。' }
}
