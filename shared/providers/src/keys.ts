import { createHash, randomBytes } from 'node:crypto'
import type { Context } from '@deepseek-ai/cordis'
import { resolveCredential } from '@dsh-confer/core/host'
import { failed, succeeded, type Outcome } from '@dsh-confer/core/outcome'
import { addressOf, isLoopback, isPresetOrigin, type AddressFields } from './address.ts'
import type { ProviderEntry, Target } from './types.ts'

const REF_PREFIX = 'CONFER_ADVISOR_KEY_'
const KEY_ENTRY = new RegExp(`${REF_PREFIX}[0-9A-F]{32}_[0-9A-F]{8}:`)
const VARIABLE_NAME = /^[A-Za-z_][A-Za-z0-9_]*$/
const HEADER_SAFE = /^[\x21-\x7e]{1,8192}$/

export type KeyFields = AddressFields & Pick<ProviderEntry, 'apiKey' | 'apiKeyEnv' | 'apiKeysByProvider' | 'apiKeyRefs'>

/** A reference names its address by a digest, so no edit of the settings can point a stored key elsewhere. */
function refPrefix(address: string): string {
  return `${REF_PREFIX}${createHash('sha256').update(address).digest('hex').slice(0, 32).toUpperCase()}_`
}

export function newKeyRef(address: string): string {
  return refPrefix(address) + randomBytes(4).toString('hex').toUpperCase()
}

export function isKeyRef(name: string): boolean {
  return name.startsWith(REF_PREFIX)
}

/** Whether a text lists a saved key under its reference, as the host's credential file does. */
export function listsSavedKey(text: string): boolean {
  return KEY_ENTRY.test(text)
}

export function isKeyRefFor(ref: string, address: string | undefined): boolean {
  return address !== undefined && ref.startsWith(refPrefix(address))
}

function inlineKey(entry: KeyFields): string | undefined {
  return entry.apiKey?.trim() || entry.apiKeysByProvider?.[entry.provider]?.trim() || undefined
}

/** Of the keys in a config file, the one in use belongs to the entry's address, and each other one to its preset's. */
export function inlineKeys(entry: KeyFields) {
  const keys = { ...entry.apiKeysByProvider }
  if (entry.apiKey?.trim()) keys[entry.provider] = entry.apiKey
  return Object.entries(keys)
    .filter(([, key]) => key.trim())
    .map(([provider, key]) => ({
      provider,
      key: key.trim(),
      address: addressOf(provider === entry.provider ? entry : { provider }),
    }))
}

function storedRef(entry: KeyFields): string | undefined {
  const address = addressOf(entry)
  const refs = entry.apiKeyRefs ?? {}
  return [refs[entry.provider], ...Object.values(refs)].find((ref) => ref && isKeyRefFor(ref, address))
}

export function hasOwnKey(entry: KeyFields): boolean {
  return Boolean(inlineKey(entry) ?? storedRef(entry))
}

export function checkKey(raw: string, variable?: string): Outcome<string> {
  const key = raw.trim()
  if (HEADER_SAFE.test(key)) return succeeded(key)
  return failed('auth', {
    en: `${variable ?? 'The API key'} must be at most 8,192 ASCII characters, without spaces.`,
    zh: `${variable ?? 'API 密钥'}最多为 8,192 个 ASCII 字符，且不能含空格。`,
  })
}

/** The advisor's own key, else `apiKeyEnv`, else the preset's variable, which goes only to the preset's own server. */
export async function resolveKey(ctx: Context, entry: KeyFields, target: Target): Promise<Outcome<string>> {
  const inline = inlineKey(entry)
  if (inline) return checkKey(inline)

  const ref = storedRef(entry)
  const stored = ref && (await resolveCredential(ctx, ref))
  if (stored) return checkKey(stored)

  const variable = entry.apiKeyEnv?.trim() || presetVariable(target)
  if (variable) return readVariable(ctx, variable)

  if (ref) {
    return failed('auth', {
      en: "The saved key is not in DSH's credential store. Enter it again.",
      zh: 'DSH 的凭据库中没有已保存的密钥，请重新填写。',
    })
  }
  if (entry.apiKeyRefs?.[entry.provider]) {
    return failed('auth', {
      en: 'The saved key belongs to another address. Enter the key for this one, or clear it.',
      zh: '已保存的密钥属于另一个地址。请填写此地址的密钥，或将其清除。',
    })
  }
  if (target.preset && !isLoopback(target.address)) {
    const { apiKeyEnv, name } = target.preset
    return failed('auth', {
      en: `This is not the address of ${name}. Enter a key, or set Key variable to ${apiKeyEnv}.`,
      zh: `这不是 ${name} 的地址。请填写密钥，或将“密钥环境变量”设为 ${apiKeyEnv}。`,
    })
  }
  return succeeded('')
}

export function presetVariable({ preset, address }: Target): string | undefined {
  return preset && isPresetOrigin(preset, address) ? preset.apiKeyEnv : undefined
}

export function checkVariable(name: string): Outcome<string> {
  if (VARIABLE_NAME.test(name) && !isKeyRef(name)) return succeeded(name)
  return failed('auth', {
    en: 'Key variable must be the name of a variable, such as MY_GATEWAY_KEY, and not a key.',
    zh: '“密钥环境变量”应填变量名（如 MY_GATEWAY_KEY），而不是密钥。',
  })
}

async function readVariable(ctx: Context, name: string): Promise<Outcome<string>> {
  const checked = checkVariable(name)
  if (!checked.ok) return checked
  const value = await resolveCredential(ctx, name)
  // Some keys pass for a variable's name, and people paste them here.
  const shown = name === name.toUpperCase() ? name : undefined
  if (value) return checkKey(value, shown)
  return failed('auth', {
    en: `${shown ?? 'The key variable'} is not set. Set it before DSH starts, or enter a key in settings.`,
    zh: `${shown ?? '密钥环境变量'}未设置。请在启动 DSH 前设置，或在设置中填写密钥。`,
  })
}
