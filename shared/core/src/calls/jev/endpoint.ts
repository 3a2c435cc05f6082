import type { Context } from '@deepseek-ai/cordis'
import { resolveCredential } from '../../host/credentials.ts'
import { failed, succeeded, type Outcome } from '../../outcome/outcome.ts'
import type { JevConfig } from './config.ts'

const PROVIDERS = {
  typesafe: { url: 'https://api.typesafe.ai/v1/systemone', variable: 'TYPESAFE_API_KEY' },
  openrouter: { url: 'https://openrouter.ai/api/v1/systemone', variable: 'OPENROUTER_API_KEY' },
}
const VARIABLE_NAME = /^[A-Za-z_]\w*$/
const HEADER_SAFE = /^[\x21-\x7e]+$/

export interface JevEndpoint {
  url: string
  key: string
  model: string
}

export async function findEndpoint(ctx: Context, config: JevConfig): Promise<Outcome<JevEndpoint>> {
  const provider = PROVIDERS[config.provider]
  const url = URL.parse(config.baseURL?.trim() || provider.url)
  if (!url || !['http:', 'https:'].includes(url.protocol) || url.username || url.password) {
    return failed('unavailable', {
      en: "Jev's Endpoint must be a whole http or https address, with no password in it.",
      zh: 'Jev 的接口地址必须是完整的 http 或 https 地址，且不含密码。',
    })
  }

  const named = config.apiKeyEnv?.trim()
  if (named && !VARIABLE_NAME.test(named)) {
    return failed('auth', {
      en: "Jev's Key variable must be the name of a variable, and not a key.",
      zh: 'Jev 的密钥环境变量应填写变量名，而不是密钥本身。',
    })
  }
  // A provider's usual variable goes to that provider alone, unless `apiKeyEnv` names it.
  const usual = !named && url.origin === new URL(provider.url).origin ? provider.variable : undefined
  const read = async (variable: string | undefined) => variable && (await resolveCredential(ctx, variable))?.trim()
  const key = (await read(named)) || config.apiKey?.trim() || (await read(usual))

  if (!key) {
    return failed('auth', {
      en: `Jev has no key. Enter one in settings, or set ${usual ?? 'the variable that Key variable names'}.`,
      zh: `Jev 没有密钥。请在设置中填写，或设置${usual ? ` ${usual}` : '“密钥环境变量”所指的变量'}。`,
    })
  }
  if (!HEADER_SAFE.test(key))
    return failed('auth', {
      en: "Jev's key holds spaces or characters that are not ASCII.",
      zh: 'Jev 的密钥含有空格或非 ASCII 字符。',
    })
  return succeeded({ url: url.href, key, model: config.model.trim() || 'jev-latest' })
}
