import type { Store } from '@dsh-confer/core/store'
import type { Decision } from '../wire.ts'

const SHOWN = 20

/** The log holds ids and figures, and never the question. */
export function logDecision(store: Store, decision: Omit<Decision, 'at'>): void {
  const record = JSON.stringify({ at: Date.now(), ...decision })
  store.queue((database) => database.prepare('INSERT INTO decisions (record) VALUES (?)').run(record))
}

export function recentDecisions(store: Store) {
  return store.read((database) => {
    const rows = database.prepare('SELECT record FROM decisions ORDER BY id DESC LIMIT ?').all(SHOWN)
    return rows.map((row) => JSON.parse(String(row.record)) as Decision)
  })
}
