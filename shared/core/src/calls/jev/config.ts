import z from '@deepseek-ai/schemastery'
import { choice, labelled, whole } from '../../settings/fields.ts'

export interface JevConfig {
  provider: 'typesafe' | 'openrouter'
  model: string
  apiKey?: string
  apiKeyEnv?: string
  /** The whole endpoint, not a prefix. */
  baseURL?: string
  timeoutMs: number
}

/** The schema of every `JevConfig` key, to spread into an object beside a plugin's own Jev keys. */
export const jevFields = {
  provider: labelled(
    choice({ typesafe: ['TypeSafe', 'TypeSafe'], openrouter: ['OpenRouter', 'OpenRouter'] }).default('typesafe'),
    ['Jev provider'],
    ['Jev 提供方'],
  ),
  model: labelled(z.string().default('jev-latest'), ['Jev model'], ['Jev 模型']),
  apiKey: labelled(
    z.string().role('secret'),
    ['API key', "Saved in the host's credential store."],
    ['API 密钥', '保存在宿主的凭据库中。'],
  ),
  apiKeyEnv: labelled(
    z.string(),
    ['Key variable', 'Read before the API key. With neither set, TYPESAFE_API_KEY or OPENROUTER_API_KEY is read.'],
    ['密钥环境变量', '优先于 API 密钥。两者都未设置时读取 TYPESAFE_API_KEY 或 OPENROUTER_API_KEY。'],
  ),
  baseURL: labelled(
    z.string(),
    ['Endpoint', "The whole URL to post to, in place of the provider's."],
    ['接口地址', '完整的请求地址，用于替代提供方的默认地址。'],
  ),
  timeoutMs: labelled(
    whole(1, 600_000).default(10_000),
    ['Timeout (ms)', 'After this long, local rules decide.'],
    ['超时（毫秒）', '超时后改由本地规则判断。'],
  ),
}
