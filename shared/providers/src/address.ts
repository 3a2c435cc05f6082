import { isIP } from 'node:net'
import { failed, succeeded, type Failed, type Outcome } from '@dsh-confer/core/outcome'
import { findPreset, PRESETS } from './presets.ts'
import type { Preset, ProviderEntry, Target } from './types.ts'

const WORKSPACE = '{WorkspaceId}'

/** People paste the whole URL of a request as often as its base. */
const REQUEST_PATH = /\/(chat\/completions|messages)$/

export type AddressFields = Pick<ProviderEntry, 'provider' | 'baseURL' | 'protocol' | 'authMode'>

/** Where an entry would connect directly. Messages never repeat the address, which may hold a pasted key. */
export function findTarget(entry: AddressFields): Outcome<Target> {
  const named = findPreset(entry.provider)
  const baseURL = entry.baseURL?.trim() || named?.baseURL
  if (!baseURL) {
    return failed(
      'unavailable',
      `"${entry.provider}" is not a preset, so it needs a baseURL. To use a model of the host, name one of its routes and set no key.`,
    )
  }
  if (baseURL.includes(WORKSPACE)) {
    return failed('unavailable', `Set baseURL to ${named?.baseURL ?? 'the address'} with your own id for ${WORKSPACE}.`)
  }
  const url = URL.parse(baseURL)
  if (!url || !['http:', 'https:'].includes(url.protocol)) {
    return failed('unavailable', 'baseURL must be a whole address that starts with https:// or http://.')
  }
  if (url.username || url.password || url.search || url.hash) {
    return failed('unavailable', 'baseURL must hold no password, query or fragment. Put a key in apiKey or apiKeyEnv.')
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
  if (hostname.startsWith('[') || isIP(hostname)) {
    return failed('unavailable', 'Only a host name or a loopback address can be tested, not another IP address.')
  }
  if (protocol !== 'https:') return failed('unavailable', 'Only https or a loopback address can be tested.')
  return undefined
}

/** The base to which a protocol adds its request paths. */
export function apiRoot({ address, protocol }: Target): string {
  if (protocol === 'anthropic' && !address.endsWith('/v1')) return `${address}/v1`
  if (protocol === 'gemini' && !/\/v1(alpha|beta)?$/.test(address)) return `${address}/v1beta`
  return address
}
