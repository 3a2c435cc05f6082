import type { Preset } from './types.ts'

type Account = Pick<Preset, 'apiKeyEnv'> & Partial<Preset>

const DEEPSEEK: Account = { apiKeyEnv: 'DEEPSEEK_API_KEY', dialect: 'deepseek', modelsPath: '/models' }
const BEARER = { authMode: 'bearer' } as const
const MOONSHOT: Account = { ...BEARER, apiKeyEnv: 'MOONSHOT_API_KEY', dialect: 'kimi', modelsPath: '/v1/models' }
const KIMI_CODE: Account = { ...MOONSHOT, apiKeyEnv: 'KIMI_CODE_API_KEY', modelsPath: '/coding/v1/models' }
const ALIYUN = { ...BEARER, dialect: 'bailian', modelsPath: '/compatible-mode/v1/models' } as const
const BAILIAN: Account = { ...ALIYUN, apiKeyEnv: 'DASHSCOPE_API_KEY' }
const TOKEN_PLAN: Account = { ...ALIYUN, apiKeyEnv: 'DASHSCOPE_TOKEN_PLAN_API_KEY' }
const CODING_PLAN: Account = { ...ALIYUN, apiKeyEnv: 'DASHSCOPE_CODING_PLAN_API_KEY', modelsPath: '/v1/models' }
const ZHIPU: Account = { ...BEARER, apiKeyEnv: 'ZHIPU_API_KEY', dialect: 'zhipu', modelsPath: '/api/paas/v4/models' }
const SILICONFLOW: Account = { ...BEARER, apiKeyEnv: 'SILICONFLOW_API_KEY', dialect: 'siliconflow' }
const AIHUBMIX: Account = { apiKeyEnv: 'AIHUBMIX_API_KEY', responses: true, modelsPath: '/v1/models' }
const OPENROUTER: Account = { ...BEARER, apiKeyEnv: 'OPENROUTER_API_KEY', dialect: 'openrouter' }
const OPENCODE: Account = { apiKeyEnv: 'OPENCODE_GO_API_KEY', dialect: 'opencode', sessionHeader: 'x-opencode-session' }

/** A provider's OpenAI-style API. The key's header and the list's path are for its Anthropic-style one. */
function chat(id: string, name: string, baseURL: string, account: Account): Preset {
  return { ...account, id, name, baseURL, protocol: 'openai', authMode: undefined, modelsPath: undefined }
}

function messages(id: string, name: string, baseURL: string, account: Account): Preset {
  return { ...account, id, name: `${name} (Anthropic API)`, baseURL, protocol: 'anthropic' }
}

const aliyunChat = (host: string) => `https://${host}.aliyuncs.com/compatible-mode/v1`
const aliyunApps = (host: string) => `https://${host}.aliyuncs.com/apps/anthropic`

// prettier-ignore
export const PRESETS: readonly Preset[] = [
  chat('deepseek', 'DeepSeek', 'https://api.deepseek.com', DEEPSEEK),
  messages('deepseek-anthropic', 'DeepSeek', 'https://api.deepseek.com/anthropic', DEEPSEEK),
  chat('moonshot', 'Moonshot Kimi', 'https://api.moonshot.cn/v1', MOONSHOT),
  messages('moonshot-anthropic', 'Moonshot Kimi', 'https://api.moonshot.cn/anthropic', MOONSHOT),
  chat('kimi-code', 'Kimi Code', 'https://api.kimi.com/coding/v1', KIMI_CODE),
  messages('kimi-code-anthropic', 'Kimi Code', 'https://api.kimi.com/coding', KIMI_CODE),
  chat('bailian', 'Aliyun Bailian', aliyunChat('dashscope'), BAILIAN),
  chat('bailian-openai-singapore', 'Aliyun Bailian, Singapore', aliyunChat('dashscope-intl'), BAILIAN),
  chat('bailian-openai-us', 'Aliyun Bailian, US', aliyunChat('dashscope-us'), BAILIAN),
  messages('bailian-anthropic', 'Aliyun Bailian workspace', aliyunApps('{WorkspaceId}.cn-beijing.maas'), BAILIAN),
  messages('bailian-anthropic-public', 'Aliyun Bailian', aliyunApps('dashscope'), BAILIAN),
  messages('bailian-anthropic-singapore-public', 'Aliyun Bailian, Singapore', aliyunApps('dashscope-intl'), BAILIAN),
  messages('bailian-anthropic-us-public', 'Aliyun Bailian, US', aliyunApps('dashscope-us'), BAILIAN),
  messages('bailian-token-plan-anthropic', 'Aliyun Bailian Token Plan', aliyunApps('token-plan.cn-beijing.maas'), TOKEN_PLAN),
  messages('bailian-coding-plan-anthropic', 'Aliyun Bailian Coding Plan', aliyunApps('coding.dashscope'), CODING_PLAN),
  chat('zhipu', 'Zhipu AI', 'https://open.bigmodel.cn/api/paas/v4', ZHIPU),
  messages('zhipu-anthropic', 'Zhipu AI', 'https://open.bigmodel.cn/api/anthropic', ZHIPU),
  chat('openai', 'OpenAI', 'https://api.openai.com/v1', { apiKeyEnv: 'OPENAI_API_KEY', responses: true }),
  { id: 'anthropic', name: 'Claude', baseURL: 'https://api.anthropic.com', protocol: 'anthropic', apiKeyEnv: 'ANTHROPIC_API_KEY' },
  { id: 'gemini', name: 'Gemini', baseURL: 'https://generativelanguage.googleapis.com', protocol: 'gemini', apiKeyEnv: 'GEMINI_API_KEY' },
  chat('siliconflow', 'SiliconFlow', 'https://api.siliconflow.cn/v1', SILICONFLOW),
  messages('siliconflow-anthropic', 'SiliconFlow', 'https://api.siliconflow.cn/v1', { ...SILICONFLOW, modelsPath: '/v1/models' }),
  chat('aihubmix', 'AIHubMix', 'https://aihubmix.com/v1', AIHUBMIX),
  messages('aihubmix-anthropic', 'AIHubMix', 'https://aihubmix.com', AIHUBMIX),
  chat('openrouter', 'OpenRouter', 'https://openrouter.ai/api/v1', OPENROUTER),
  messages('openrouter-anthropic', 'OpenRouter', 'https://openrouter.ai/api', { ...OPENROUTER, modelsPath: '/api/v1/models' }),
  chat('opencode-go', 'OpenCode Go', 'https://opencode.ai/zen/go/v1', OPENCODE),
  messages('opencode-go-anthropic', 'OpenCode Go', 'https://opencode.ai/zen/go/v1', { ...OPENCODE, modelsPath: '/zen/go/v1/models' }),
]

const ALIASES = new Map([
  ['opencode-go-openai', 'opencode-go'],
  // The host's own DeepSeek route, for an advisor that names it and brings a key of its own.
  ['deepseek-official', 'deepseek'],
])

export function findPreset(provider: string): Preset | undefined {
  const id = ALIASES.get(provider) ?? provider
  return PRESETS.find((preset) => preset.id === id)
}
