import type { Database, Store } from '@dsh-confer/core/store'
import type { Config } from '../config/config.ts'
import type { DailyGuard } from '../wire.ts'

const today = () => new Date().toISOString().slice(0, 10)

/** New consultations per UTC day. It counts while the limit is off, and in memory while the store is broken. */
export class Quota {
  readonly #store: Store
  readonly #usedBefore: (day: string) => number
  #unsaved = { day: '', used: 0 }

  /** `usedBefore` gives the count that a day starts from. */
  constructor(store: Store, usedBefore: (day: string) => number) {
    this.#store = store
    this.#usedBefore = usedBefore
  }

  /** Counts one consultation, if there is room. The check and the count are one step across processes. */
  async take({ enabled, maxPerDay }: Config['quota']): Promise<boolean> {
    const day = today()
    const hasRoom = (stored: number) => !enabled || stored + this.#unsavedOn(day) < maxPerDay
    const taken = await this.#store.write((database) => {
      const stored = this.#stored(database, day)
      if (!hasRoom(stored)) return false
      database.prepare('INSERT OR REPLACE INTO quota VALUES (?, ?)').run(day, stored + 1)
      return true
    })
    if (taken.ok) return taken.value
    if (!hasRoom(this.#readable(day))) return false
    this.#unsaved = { day, used: this.#unsavedOn(day) + 1 }
    return true
  }

  view({ enabled, maxPerDay }: Config['quota']): DailyGuard {
    const day = today()
    const used = this.#readable(day) + this.#unsavedOn(day)
    return { used, enabled, limit: maxPerDay, remaining: Math.max(0, maxPerDay - used) }
  }

  #stored(database: Database, day: string): number {
    return Number(database.prepare('SELECT used FROM quota WHERE day = ?').get(day)?.used ?? this.#usedBefore(day))
  }

  #readable(day: string): number {
    const stored = this.#store.read((database) => this.#stored(database, day))
    return stored.ok ? stored.value : this.#usedBefore(day)
  }

  #unsavedOn(day: string): number {
    return this.#unsaved.day === day ? this.#unsaved.used : 0
  }
}
