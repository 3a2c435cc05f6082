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
    return failed('unavailable', "Jev's baseURL must be a whole http or https address, with no password in it.")
  }

  const named = config.apiKeyEnv?.trim()
  if (named && !VARIABLE_NAME.test(named)) {
    return failed('auth', "Jev's apiKeyEnv must be the name of a variable, and not a key.")
  }
  // A provider's usual variable goes to that provider alone, unless `apiKeyEnv` names it.
  const usual = !named && url.origin === new URL(provider.url).origin ? provider.variable : undefined
  const read = async (variable: string | undefined) => variable && (await resolveCredential(ctx, variable))?.trim()
  const key = (await read(named)) || config.apiKey?.trim() || (await read(usual))

  if (!key)
    return failed('auth', `Jev has no key. Enter one in settings, or set ${usual ?? 'the variable in apiKeyEnv'}.`)
  if (!HEADER_SAFE.test(key)) return failed('auth', "Jev's key holds spaces or characters that are not ASCII.")
  return succeeded({ url: url.href, key, model: config.model.trim() || 'jev-latest' })
}
