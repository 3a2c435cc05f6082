import type { Context } from '@deepseek-ai/cordis'
import { heldKeys } from './registry.ts'
import { optionalService } from './services.ts'

interface Credentials {
  resolve(reference: string): Promise<{ value: string } | undefined>
  set(reference: string, value: string): Promise<void>
  unset(reference: string): Promise<void>
}

const credentialsOf = (ctx: Context) => optionalService<Credentials>(ctx, 'credentials')

export function hasCredentialStore(ctx: Context): boolean {
  return credentialsOf(ctx) !== undefined
}

/** The key behind a reference. The host's store also covers the environment; a host without one has only that. */
export async function resolveCredential(ctx: Context, reference: string): Promise<string | undefined> {
  const credentials = credentialsOf(ctx)
  const key = credentials ? (await credentials.resolve(reference))?.value : process.env[reference] || undefined
  if (key) heldKeys.add(key)
  return key
}

/** Saves a key in the host's store, or removes it when `value` is undefined. */
export async function storeCredential(ctx: Context, reference: string, value: string | undefined): Promise<void> {
  const credentials = credentialsOf(ctx)
  if (!credentials) throw new Error('This host has no credential store. Name an environment variable instead.')
  if (value) heldKeys.add(value)
  await (value === undefined ? credentials.unset(reference) : credentials.set(reference, value))
}
