import { storeCredential } from '@dsh-confer/core/host'
import { explain, failed, succeeded, type Failed, type Outcome } from '@dsh-confer/core/outcome'
import type { Runtime } from '@dsh-confer/core/plugin'
import { addressOf, findTarget } from './address.ts'
import { checkKey, checkVariable, hasOwnKey, inlineKeys, isKeyRef, isKeyRefFor, newKeyRef } from './keys.ts'
import type { ProviderEntry } from './types.ts'

type SecretField = 'apiKey' | 'apiKeysByProvider' | 'clearApiKey'
export type RedactedEntry<T> = Omit<T, SecretField> & { apiKeyMetaByProvider: Record<string, { configured: boolean }> }

/** An entry as the browser may see it: which providers have a key, and no part of any key. */
export function redactEntry<T extends ProviderEntry>(entry: T): RedactedEntry<T> {
  const { apiKey: _key, apiKeysByProvider, clearApiKey: _clear, ...visible } = entry
  const others = Object.entries({ ...apiKeysByProvider, ...entry.apiKeyRefs }).filter(([, value]) => value)
  const apiKeyMetaByProvider = Object.fromEntries(others.map(([provider]) => [provider, { configured: true }]))
  apiKeyMetaByProvider[entry.provider] = { configured: hasOwnKey(entry) }
  return { ...visible, apiKeyMetaByProvider }
}

/**
 * Saves a list that came from the browser. Typed keys, and keys that `saved` holds inline, go to the credential store,
 * and `write` gets the list with references in their place. If `write` throws, the store is put back as it was.
 */
export async function saveAdvisors<T extends ProviderEntry, R>(
  runtime: Runtime,
  { drafts, saved }: { drafts: readonly T[]; saved: readonly ProviderEntry[] },
  write: (advisors: T[]) => Promise<R>,
): Promise<Outcome<R>> {
  const secrets = new Map<string, string>()
  const advisors: T[] = []
  for (const [position, draft] of drafts.entries()) {
    const refusal = refuseDraft(draft)
    if (refusal) return refusal
    advisors.push(withKeys(draft, planKeys(draft, predecessor(position, drafts, saved), secrets)))
  }

  const kept = refsOf(advisors)
  const added = [...secrets].filter(([ref]) => kept.has(ref))
  let unused: Iterable<string> = added.map(([ref]) => ref)
  try {
    try {
      for (const [ref, key] of added) await storeCredential(runtime.ctx, ref, key)
    } catch {
      return failed('store', {
        en: "DSH's credential store did not take the key. Use Key variable instead.",
        zh: 'DSH 的凭据库未能保存密钥，请改用“密钥环境变量”。',
      })
    }
    const written = await write(advisors)
    unused = [...refsOf(saved)].filter((ref) => !kept.has(ref))
    return succeeded(written)
  } finally {
    await forget(runtime, unused)
  }
}

/** The saved entry that a draft edits: the one with its id, or the one whose place it took under a new id. */
function predecessor(position: number, drafts: readonly ProviderEntry[], saved: readonly ProviderEntry[]) {
  const draft = drafts[position]
  const sameId = saved.find((entry) => entry.id === draft?.id)
  if (sameId) return sameId
  const replaced = saved[position]
  if (!draft || !replaced || drafts.some((other) => other.id === replaced.id)) return undefined
  return addressOf(replaced) === addressOf(draft) ? replaced : undefined
}

/** Works out an entry's references, by provider, and adds the keys behind the new ones to `secrets`. */
function planKeys(
  draft: ProviderEntry,
  before: ProviderEntry | undefined,
  secrets: Map<string, string>,
): Map<string, string> {
  const known = Object.entries({ ...draft.apiKeyRefs, ...before?.apiKeyRefs })
  const refs = new Map(known.filter(([, ref]) => isKeyRef(ref)))
  const bind = (provider: string, address: string | undefined, key: string) => {
    // A key whose address is unknown is kept, under a reference that fits no address.
    const ref = newKeyRef(address ?? '')
    secrets.set(ref, key)
    refs.set(provider, ref)
  }
  for (const { provider, address, key } of before ? inlineKeys(before) : []) bind(provider, address, key)

  const address = addressOf(draft)
  const typed = draft.apiKey?.trim()
  if (draft.clearApiKey || typed) {
    refs.delete(draft.provider)
    for (const [provider, ref] of refs) if (isKeyRefFor(ref, address)) refs.delete(provider)
  }
  if (typed) bind(draft.provider, address, typed)
  return refs
}

/** Besides a key that cannot work, this stops one that was pasted into a field that is not secret. */
function refuseDraft(draft: ProviderEntry): Failed | undefined {
  const [key, variable] = [draft.apiKey?.trim(), draft.apiKeyEnv?.trim()]
  const checks = [
    (key || draft.baseURL?.trim()) && findTarget(draft),
    key && checkKey(key),
    variable && checkVariable(variable),
  ]
  for (const check of checks) {
    if (!check || check.ok) continue
    const { en, zh } = explain(check.failure)
    return failed(check.failure.cause, { en: `Advisor "${draft.id}": ${en}`, zh: `顾问“${draft.id}”：${zh}` })
  }
  return undefined
}

function withKeys<T extends ProviderEntry>(draft: T, refs: Map<string, string>): T {
  const entry: T & { apiKeyMetaByProvider?: unknown } = { ...draft }
  delete entry.apiKey
  delete entry.apiKeysByProvider
  delete entry.clearApiKey
  delete entry.apiKeyMetaByProvider
  delete entry.apiKeyRefs
  return refs.size > 0 ? { ...entry, apiKeyRefs: Object.fromEntries(refs) } : entry
}

function refsOf(entries: readonly ProviderEntry[]): Set<string> {
  return new Set(entries.flatMap((entry) => Object.values(entry.apiKeyRefs ?? {})).filter(isKeyRef))
}

async function forget(runtime: Runtime, refs: Iterable<string>): Promise<void> {
  for (const ref of refs) {
    try {
      await storeCredential(runtime.ctx, ref, undefined)
    } catch {
      runtime.warn(`The unused key ${ref} could not be removed from the credential store.`)
    }
  }
}
