import type { Context } from '@deepseek-ai/cordis'
import { isConferChild, optionalService, type CommandDefinition, type Session } from '@dsh-confer/core/host'
import type { Outcome } from '@dsh-confer/core/outcome'
import type { Store } from '@dsh-confer/core/store'
import type { Config } from './config.ts'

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
    const isChild = session.header.origin === 'subagent'
    if (isChild && (!config.subagents || isConferChild(this.#ctx, session))) return false
    return this.#choiceFor(session) ?? config.enabled
  }

  /** It holds while the session is loaded, even if it cannot be saved. */
  set(session: Session, on: boolean): Outcome<unknown> {
    this.#known.set(session, on)
    const save = 'INSERT OR REPLACE INTO switches VALUES (?, ?)'
    return this.#store.write((database) => database.prepare(save).run(session.id, Number(on)))
  }

  /** A subagent follows the session that started it. */
  #choiceFor(session: Session): boolean | undefined {
    if (!this.#known.has(session)) this.#known.set(session, this.#read(session.id))
    const { origin, parentSession } = session.header
    const sessions = optionalService<Context['sessions']>(this.#ctx, 'sessions')
    const parent = origin === 'subagent' && parentSession ? sessions?.get(parentSession) : undefined
    return this.#known.get(session) ?? (parent && this.#choiceFor(parent))
  }

  #read(sessionId: string): boolean | undefined {
    const query = 'SELECT enabled FROM switches WHERE session_id = ?'
    const row = this.#store.read((database) => database.prepare(query).get(sessionId))
    return row.ok && row.value ? row.value.enabled === 1 : undefined
  }
}

export function switchCommand(switches: Switches, config: () => Config, onSwitchedOn: () => void): CommandDefinition {
  return {
    name: 'self-review',
    description: 'Turn the check of final answers on or off for this session',
    input: { hint: 'on | off' },
    handler({ agent: { session }, rawInput }) {
      const word = rawInput.trim().toLowerCase()
      const status = () => `Self-review is ${switches.isOn(session, config()) ? 'on' : 'off'} for this session.`
      if (word === '') return { kind: 'success', text: status() }
      if (word !== 'on' && word !== 'off') return { kind: 'error', text: 'Use /self-review on or /self-review off.' }

      const saved = switches.set(session, word === 'on')
      if (word === 'on') onSwitchedOn()
      const caveat = saved.ok ? '' : ` This will not outlast a restart. ${saved.failure.message}`
      return { kind: 'success', text: status() + caveat }
    },
  }
}
