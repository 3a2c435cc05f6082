import type { Context } from '@deepseek-ai/cordis'
import { isConferChild, isSubagent, liveSession, onAgentOpened, ownerOf, type Session } from '@dsh-confer/core/host'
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
    const startedAt = Date.now()
    onAgentOpened(ctx, ({ session }) => void (session.header.createdAt >= startedAt && this.#inherit(session)))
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

  forget(sessionId: string): Promise<Outcome<unknown>> {
    return this.#store.write((database) => database.prepare('DELETE FROM switches WHERE session_id = ?').run(sessionId))
  }

  /** A new fork starts with its parent's choice, and from then on has its own. */
  #inherit(session: Session): void {
    const { parentSession } = session.header
    if (parentSession === undefined || isSubagent(session.header) || this.#choiceFor(session) !== undefined) return
    const parent = liveSession(this.#ctx, parentSession)
    const saved = this.#read(parentSession)
    const choice = parent ? this.#choiceFor(parent) : saved.ok ? saved.value : undefined
    if (choice !== undefined) void this.set(session, choice)
  }

  #read(sessionId: string): Outcome<boolean | undefined> {
    return this.#store.read((database) => {
      const row = database.prepare('SELECT enabled FROM switches WHERE session_id = ?').get(sessionId)
      return row && row.enabled === 1
    })
  }

  /** A subagent follows the session that started it. */
  #choiceFor(session: Session): boolean | undefined {
    if (!this.#known.has(session)) {
      const saved = this.#read(session.id)
      if (saved.ok) this.#known.set(session, saved.value)
    }
    const owner = ownerOf(this.#ctx, session)
    return this.#known.get(session) ?? (owner && this.#choiceFor(owner))
  }
}
