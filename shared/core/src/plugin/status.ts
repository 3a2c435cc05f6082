import { hasCredentialStore } from '../host/credentials.ts'
import { hostGuardsRequests } from '../host/guard.ts'
import { hasSandboxPolicy } from '../host/sandbox.ts'
import { hasWebServer, optionalService } from '../host/services.ts'
import { hasStoredSessions } from '../host/sessions.ts'
import { hasSubagents } from '../host/subagents.ts'
import { canWakeSessions } from '../host/wake.ts'
import type { FeatureStatus, Localized } from '../wire.ts'
import type { Runtime } from './runtime.ts'

const service = (name: string) => (ctx: Runtime['ctx']) => optionalService(ctx, name) !== undefined

const HOST_FEATURES = {
  settings: { en: 'Live settings', zh: '实时设置', has: service('settings') },
  credentials: { en: 'Credential store', zh: '凭据存储', has: hasCredentialStore },
  commands: { en: 'Slash commands', zh: '斜杠命令', has: service('commands') },
  children: { en: 'Child agents', zh: '子智能体', has: hasSubagents },
  savedSessions: { en: 'Saved sessions', zh: '已保存的会话', has: hasStoredSessions },
  waking: { en: 'Waking sessions', zh: '唤醒会话', has: canWakeSessions },
  sandbox: { en: 'Sandbox policy', zh: '沙箱策略', has: hasSandboxPolicy },
}

/** The host features that a plugin uses, each with what the user loses without it. */
export type HostNeeds = Partial<Record<keyof typeof HOST_FEATURES, Localized>>

const COMMON_NEEDS: HostNeeds = {
  settings: {
    en: 'The host has no settings service, so only the patch file applies.',
    zh: '宿主没有设置服务，仅补丁文件生效。',
  },
  credentials: {
    en: 'The host has none, so keys come from the environment only.',
    zh: '宿主没有凭据存储，密钥只能来自环境变量。',
  },
}

/** A Status row for something that is either there or missing. */
export function featureStatus(name: Localized, available: boolean, whenMissing: Localized): FeatureStatus {
  return { name, available, detail: available ? { en: 'Found.', zh: '已检测到。' } : whenMissing }
}

export function reportHostFeatures(runtime: Runtime, needs: HostNeeds = {}): void {
  const { ctx } = runtime
  runtime.reportFeature(() => ({
    name: { en: 'Web routes', zh: '网页接口' },
    available: hasWebServer(ctx),
    detail: describeRoutes(hasWebServer(ctx), hostGuardsRequests(ctx)),
  }))
  for (const [feature, whenMissing] of Object.entries({ ...COMMON_NEEDS, ...needs })) {
    const { has, ...name } = HOST_FEATURES[feature as keyof HostNeeds]
    runtime.reportFeature(() => featureStatus(name, has(ctx), whenMissing))
  }
}

function describeRoutes(served: boolean, guardedByHost: boolean): Localized {
  if (!served) return { en: 'No web server, so no cards or settings page.', zh: '没有网页服务，因此没有卡片和设置页。' }
  if (guardedByHost) return { en: "Behind the host's login and a per-boot token.", zh: '受宿主登录和启动令牌保护。' }
  return { en: 'Loopback and same origin only, with a per-boot token.', zh: '仅限本机同源访问，并需启动令牌。' }
}
