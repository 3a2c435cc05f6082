import type { Context } from '@deepseek-ai/cordis'
import { isConferChild, isSubagent, ownerOf, type Session } from '@dsh-confer/core/host'
import type { Outcome } from '@dsh-confer/core/outcome'
import type { Store } from '@dsh-confer/core/store'
import type { Config } from '../config.ts'

/** Which sessions are checked: the setting, unless `/self-review` has said otherwise for one. */
export class Switches {
  readonly #ctx: Context
  readonly #store: Store
  readonly #known = new WeakMap<Session, boolean | undefined>()

  constructor(ctx: Context, store: Store) {
    this.#ctx = ctx
    this.#store = store
  }

  isOn(session: Session, config: Config): boolean {
    if (isSubagent(session.header) && (!config.subagents || isConferChild(this.#ctx, session))) return false
    return this.#choiceFor(session) ?? config.enabled
  }

  /** It holds while the session is loaded, even if it cannot be saved. */
  set(session: Session, on: boolean): Promise<Outcome<unknown>> {
    this.#known.set(session, on)
    const save = 'INSERT OR REPLACE INTO switches VALUES (?, ?)'
    return this.#store.write((database) => database.prepare(save).run(session.id, Number(on)))
  }

  /** A subagent follows the session that started it. */
  #choiceFor(session: Session): boolean | undefined {
    if (!this.#known.has(session)) {
      const query = 'SELECT enabled FROM switches WHERE session_id = ?'
      const row = this.#store.read((database) => database.prepare(query).get(session.id))
      if (row.ok) this.#known.set(session, row.value && row.value.enabled === 1)
    }
    const owner = ownerOf(this.#ctx, session)
    return this.#known.get(session) ?? (owner && this.#choiceFor(owner))
  }
}
