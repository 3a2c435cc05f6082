import { succeeded, type Outcome } from '@dsh-confer/core/outcome'
import type { PluginParts } from '@dsh-confer/core/plugin'
import type { SwarmConfig } from '../config.ts'
import type { PrivateReason } from '../wire.ts'
import { privateElsewhere } from './elsewhere.ts'
import { wordsMatching, wordsOf } from './words.ts'

/** What decides whether a session is private, besides its marks. */
export interface Observed {
  id: string
  /** Its earlier titles count too: it may have been renamed while nothing watched. */
  titles: readonly string[]
  parentId?: string
}

/** These spellings are stored. */
const CHOSEN = 'chosen'
const WORD = 'word:'
const FORK = 'fork:'

/**
 * A session becomes private by its switch, by a word, or as the fork of a private one. That is marked at once, and
 * only the user ends it: not a new title, and not a word that is gone from the settings.
 */
export class PrivateSessions {
  readonly #parts: PluginParts<SwarmConfig>
  readonly #elsewhere: ReturnType<typeof privateElsewhere>
  readonly #listeners = new Set<() => void>()

  constructor(parts: PluginParts<SwarmConfig>) {
    this.#parts = parts
    this.#elsewhere = privateElsewhere(parts.runtime.ctx, parts.runtime.name)
  }

  /** The words in force, each with its profile if that is another one. */
  words(): { word: string; profile?: string }[] {
    const own = wordsOf(this.#parts.settings.get().routingExclude).map((word) => ({ word }))
    const others = this.#elsewhere().flatMap(({ profile, rule }) => wordsOf([rule]).map((word) => ({ word, profile })))
    return [...own, ...others].filter(({ word }, at, all) => all.findIndex((other) => other.word === word) === at)
  }

  /** Marks the session for every reason that applies, and says if it is private. Its parent must have been observed first. */
  observe({ id, titles, parentId }: Observed): boolean {
    const { privacy } = this.#parts.runtime
    const wasPrivate = privacy.isPrivate(id)
    const words = this.words().map(({ word }) => word)
    for (const word of wordsMatching(words, id, titles)) privacy.note(id, WORD + word)
    if (parentId !== undefined && privacy.isPrivate(parentId)) privacy.note(id, FORK + parentId)
    const isPrivate = privacy.isPrivate(id)
    if (isPrivate && !wasPrivate) this.#changed()
    return isPrivate
  }

  /** Why each private session is so, by id. */
  reasons(): Outcome<Map<string, PrivateReason[]>> {
    const marks = this.#parts.runtime.privacy.marks()
    if (!marks.ok) return marks
    const held = Array.from(marks.value, ([id, own]) => {
      return [id, own.filter(({ waived }) => !waived).map(({ reason }) => readReason(reason))] as const
    })
    return succeeded(new Map(held.filter(([, reasons]) => reasons.length > 0)))
  }

  /** The user's switch. */
  async set(id: string, isPrivate: boolean): Promise<Outcome<void>> {
    const { privacy } = this.#parts.runtime
    return this.#finish(await (isPrivate ? privacy.set(id, CHOSEN) : privacy.waive(id)))
  }

  /** Ends what a word that is no longer in force has made private. */
  async release(word: string): Promise<Outcome<void>> {
    return this.#finish(await this.#parts.runtime.privacy.drop(WORD + word))
  }

  onChange(listener: () => void): void {
    this.#listeners.add(listener)
  }

  /** A fork that was private only through its parent follows it back. */
  async #finish(outcome: Outcome<void>): Promise<Outcome<void>> {
    const { privacy } = this.#parts.runtime
    const reasons = this.reasons()
    const forks = reasons.ok ? [...reasons.value.values()].flat().filter((reason) => reason.kind === 'fork') : []
    const freed = forks.find(({ parentId }) => !privacy.isPrivate(parentId))
    if (outcome.ok && freed) return this.#finish(await privacy.drop(FORK + freed.parentId))
    this.#changed()
    return outcome
  }

  #changed(): void {
    for (const listener of this.#listeners) listener()
  }
}

function readReason(stored: string): PrivateReason {
  if (stored.startsWith(WORD)) return { kind: 'word', word: stored.slice(WORD.length) }
  return stored.startsWith(FORK) ? { kind: 'fork', parentId: stored.slice(FORK.length) } : { kind: 'chosen' }
}
