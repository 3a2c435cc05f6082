import { isIP } from 'node:net'
import { failed, succeeded, type Failed, type Outcome } from '@dsh-confer/core/outcome'
import { findPreset, PRESETS } from './presets.ts'
import type { Preset, ProviderEntry, Target } from './types.ts'

const WORKSPACE = '{WorkspaceId}'

/** People paste the whole URL of a request as often as its base. */
const REQUEST_PATH = /\/(chat\/completions|responses|messages|models)$/

export type AddressFields = Pick<ProviderEntry, 'provider' | 'baseURL' | 'protocol' | 'authMode'>

/** Where an entry would connect directly. Messages never repeat the address, which may hold a pasted key. */
export function findTarget(entry: AddressFields): Outcome<Target> {
  const named = findPreset(entry.provider)
  const baseURL = entry.baseURL?.trim() || named?.baseURL
  if (!baseURL) {
    return failed('unavailable', {
      en: `"${entry.provider}" is not a preset, so it needs a Base URL. To use a model of DSH, choose its provider and set no key.`,
      zh: `“${entry.provider}”不是预设，需要填写接口地址。若要使用 DSH 的模型，请选择其提供方并且不填密钥。`,
    })
  }
  if (baseURL.includes(WORKSPACE)) {
    return failed('unavailable', {
      en: `Set the Base URL to ${named?.baseURL ?? WORKSPACE}, with your own id for ${WORKSPACE}.`,
      zh: `请将接口地址设为 ${named?.baseURL ?? WORKSPACE}，并把 ${WORKSPACE} 换成你的业务空间 ID。`,
    })
  }
  const url = URL.parse(baseURL)
  if (!url || !['http:', 'https:'].includes(url.protocol)) {
    return failed('unavailable', {
      en: 'The Base URL must be a whole address that starts with https:// or http://.',
      zh: '接口地址必须是以 https:// 或 http:// 开头的完整地址。',
    })
  }
  if (url.username || url.password || url.search || url.hash) {
    return failed('unavailable', {
      en: 'The Base URL must hold no password, query or fragment. A key goes in API key.',
      zh: '接口地址不能包含密码、查询参数或片段。密钥请填在“API 密钥”中。',
    })
  }
  const address = url.origin + url.pathname.replace(/(?<!\/)\/+$/, '').replace(REQUEST_PATH, '')
  const preset = named ?? PRESETS.find((candidate) => candidate.baseURL === address)
  return succeeded({
    address,
    protocol: entry.protocol || preset?.protocol || 'openai',
    authMode: entry.authMode || preset?.authMode || 'x-api-key',
    preset,
  })
}

export function addressOf(entry: AddressFields): string | undefined {
  const target = findTarget(entry)
  return target.ok ? target.value.address : undefined
}

/** Whether an address is on the provider's own server, and not a proxy that borrows the preset. */
export function isPresetOrigin(preset: Preset, address: string): boolean {
  const { origin, hostname } = new URL(address)
  const [workspace = ''] = hostname.split('.')
  return new URL(preset.baseURL.replace(WORKSPACE, workspace)).origin === origin
}

export function isLoopback(address: string): boolean {
  const { hostname } = new URL(address)
  return hostname === 'localhost' || hostname === '[::1]' || (isIP(hostname) === 4 && hostname.startsWith('127.'))
}

/** Why the settings page may not probe an address, if it may not. `URL` has already made every spelling of an IP plain. */
export function refuseProbe(address: string): Failed | undefined {
  if (isLoopback(address)) return undefined
  const { protocol, hostname } = new URL(address)
  if (protocol === 'https:' && !hostname.startsWith('[') && !isIP(hostname)) return undefined
  return failed('unavailable', {
    en: 'Only https with a host name, or a loopback address, can be tested.',
    zh: '只能测试使用域名的 https 地址或本机地址。',
  })
}

/** The base to which a protocol adds its request paths. */
export function apiRoot({ address, protocol }: Target): string {
  if (protocol === 'anthropic' && !address.endsWith('/v1')) return `${address}/v1`
  if (protocol === 'gemini' && !/\/v1(alpha|beta)?$/.test(address)) return `${address}/v1beta`
  return address
}
