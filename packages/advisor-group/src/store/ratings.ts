import type { Store } from '@dsh-confer/core/store'

/** Whether the user marked the advice of any of these runs as wrong. Ratings are in the ledger's store. */
export function isRatedWrong(ledger: Store, runIds: string[]): boolean {
  const query = `SELECT 1 FROM history WHERE runId IN (SELECT value FROM json_each(?)) AND ratings ->> 'advice' = 'wrong'`
  const row = ledger.read((database) => database.prepare(query).get(JSON.stringify(runIds)))
  return row.ok && row.value !== undefined
}
