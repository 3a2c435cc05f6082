import { isProcessAlive } from '@dsh-confer/core/runs'
import type { Store } from '@dsh-confer/core/store'
import { maskSecrets } from '@dsh-confer/core/text'
import { interruption, type Ask } from './ask.ts'

const SETTLED_IN_MEMORY = 200
/** Time for another process to record a timeout before its ask counts as abandoned. */
const GRACE_MS = 60_000
const ASKS_IN_A_CALL_PERIOD = 100

/** When an ask was made, in epoch milliseconds. */
interface Period {
  since?: number
  until?: number
}

type Key = 'askId' | 'batchId' | 'askerId' | 'targetSessionId'

/** The record of every ask. This process's own are also in memory, so asking works when the store does not. */
export class AskBook {
  readonly #store: Store
  readonly #expiredBefore: () => number
  readonly #recent = new Map<string, Ask>()

  constructor(store: Store, expiredBefore: () => number) {
    this.#store = store
    this.#expiredBefore = expiredBefore
  }

  /** Keeps the ask in memory only, for progress that need not survive a restart. */
  jot(ask: Ask): void {
    this.#recent.set(ask.askId, ask)
  }

  save(ask: Ask): void {
    this.jot(ask)
    const settled = [...this.#recent.values()].filter(({ state }) => state !== 'waiting')
    for (const { askId } of settled.slice(0, -SETTLED_IN_MEMORY)) this.#recent.delete(askId)

    const { askId, batchId, askerId, targetSessionId, createdAt } = ask
    const record = JSON.stringify(ask, (_key, value: unknown) =>
      typeof value === 'string' ? maskSecrets(value) : value,
    )
    this.#store.write((database) => {
      database.prepare('DELETE FROM asks WHERE endsAt < ?').run(this.#expiredBefore())
      database
        .prepare('INSERT OR REPLACE INTO asks VALUES (?, ?, ?, ?, ?, ?, ?)')
        .run(askId, batchId, askerId, targetSessionId, createdAt, endOf(ask), record)
    })
  }

  get(askId: string): Ask | undefined {
    return this.find('askId', askId, 1)[0]
  }

  /** The asks of one tool call. Some providers give every call the same id, so it is looked for while the call ran. */
  ofCall(askerId: string, callId: string, period: Period): Ask[] {
    const asks = this.find('askerId', askerId, ASKS_IN_A_CALL_PERIOD, period).filter((ask) => ask.callId === callId)
    return asks.filter(({ batchId }) => batchId === asks.at(-1)?.batchId)
  }

  /** The newest asks with that value, oldest first. */
  find(key: Key, value: string, limit: number, { since = 0, until = Number.MAX_SAFE_INTEGER }: Period = {}): Ask[] {
    const select = `SELECT record FROM asks WHERE ${key} = ? AND createdAt BETWEEN ? AND ? ORDER BY createdAt DESC LIMIT ?`
    const stored = this.#store.read((database) => {
      const rows = database.prepare(select).all(value, since, until, limit)
      return rows.map((row) => JSON.parse(String(row.record)) as Ask).toReversed()
    })
    const others = (stored.ok ? stored.value : []).filter(({ askId }) => !this.#recent.has(askId))
    const own = [...this.#recent.values()].filter((ask) => ask[key] === value)
    const expiredBefore = this.#expiredBefore()
    return [...others.map((ask) => this.#settleIfAbandoned(ask)), ...own]
      .filter((ask) => endOf(ask) >= expiredBefore && ask.createdAt >= since && ask.createdAt <= until)
      .toSorted((a, b) => a.createdAt - b.createdAt)
      .slice(-limit)
  }

  #settleIfAbandoned(ask: Ask): Ask {
    const followed = ask.pid !== process.pid && Date.now() < ask.deadline + GRACE_MS && isProcessAlive(ask.pid)
    if (ask.state !== 'waiting' || followed) return ask
    const ending = interruption('host-stopped', 'The host stopped before the answer came.')
    const settled = { ...ask, ...ending, settledAt: Math.min(Date.now(), ask.deadline) }
    this.save(settled)
    return settled
  }
}

const endOf = (ask: Ask) => ask.settledAt ?? ask.deadline
