import { eventsOf, liveSession, titleOf } from '../host/index.ts'
import type { Outcome } from '../outcome/outcome.ts'
import type { Runtime } from '../plugin/runtime.ts'
import { addCost, noCost } from './cost.ts'
import { peersOf } from './peers.ts'
import { placeOf, readPrices, readRows } from './table.ts'
import type { HistoryFilter, HistoryPage } from './types.ts'

/** A page of the history, newest first, with what each run's own plugin says of it. */
export function readPage(
  { ctx, ledger, privacy }: Runtime,
  { before, ...filter }: HistoryFilter & { before?: string },
  size: number,
): Outcome<HistoryPage> {
  return ledger.store.read((database) => {
    const prices = readPrices(database)
    const rows = readRows(database, filter, size + 1, before)
    const entries = rows.slice(0, size).map(({ tokens, raised, ownerId, ...row }) => {
      const entry = { ...row, ...addCost(noCost(), tokens, prices), models: Object.keys(tokens) }
      if ([row.sessionId, ownerId].some((id) => id && privacy.isPrivate(id))) return { ...entry, isPrivate: true }
      const session = liveSession(ctx, row.sessionId)
      const details = peersOf(ctx).get(row.plugin)?.details(row.runId)
      // A plugin may keep a run for longer than its text.
      const hasExpired = raised > 0 && details?.items.length === 0
      return {
        ...entry,
        details: hasExpired ? undefined : details,
        sessionTitle: session && titleOf(eventsOf(session)),
      }
    })
    const last = rows.length > size ? rows[size - 1] : undefined
    return { entries, next: last && placeOf(last) }
  })
}
