import { readFile } from 'node:fs/promises'
import * as v from 'valibot'
import type { Runtime } from '../plugin/runtime.ts'
import type { Store } from '../store/store.ts'
import { Cursor, Id, liveUpdate, NO_INPUT, RouteError, valueOrRefuse, type Routes } from '../web/index.ts'
import { readPage } from './entries.ts'
import { peersOf } from './peers.ts'
import { scorecardOf } from './scorecard.ts'
import { readRows, writeNote } from './table.ts'
import type { Rating } from './types.ts'

const PAGE_SIZE = { shown: 25, exported: 500 }

const Name = v.optional(v.pipe(v.string(), v.maxLength(4096)))
const Filter = v.object({
  plugin: Name,
  workspace: Name,
  outcome: v.optional(v.picklist(['raised', 'clear', 'unchecked', 'stopped'])),
})
const PageQuery = v.object({ ...Filter.entries, before: Name })
const ExportQuery = v.object({ ...PageQuery.entries, format: v.picklist(['jsonl', 'csv', 'eval']) })
const Rate = v.object({
  runId: Id,
  item: Id,
  rating: v.nullable(v.picklist(['useful', 'wrong'])),
})
// An infinite cost would be `null` in JSON, and the page could not be drawn to mend it.
const PerMillion = v.optional(v.pipe(v.number(), v.minValue(0), v.maxValue(1e12)))
const Prices = v.object({
  currency: v.pipe(v.string(), v.trim(), v.maxLength(8)),
  models: v.record(Id, v.object({ input: PerMillion, cached: PerMillion, output: PerMillion })),
})

const NOT_ON_RECORD = { en: 'That run is no longer on record.', zh: '该运行已不在记录中。' }
const NOT_LOADED = {
  en: 'Its plugin is not in this profile. Delete it where that is installed.',
  zh: '当前 profile 没有安装它所属的插件，请在装有该插件的 profile 中删除。',
}

/** `null` takes a rating back. Gives whether the run is in the history. */
export function rate(store: Store, runId: string, items: string[], rating: Rating | null) {
  const patch = JSON.stringify(Object.fromEntries(items.map((item) => [item, rating])))
  const update = 'UPDATE history SET ratings = json_patch(ratings, ?) WHERE runId = ?'
  return store.write((database) => database.prepare(update).run(patch, runId).changes > 0)
}

/** `addIfMissing` puts one of this plugin's runs in the history. */
export function serveHistory(runtime: Runtime, routes: Routes, addIfMissing: (runId: string) => void): void {
  const { ctx } = runtime
  const { store } = runtime.ledger
  const rowOf = (runId: string) => valueOrRefuse(store.read((database) => readRows(database, { runId }, 1)))[0]

  // The page is not in the client, which every chat loads.
  routes.get('history/page', NO_INPUT, async () => ({
    script: await readFile(new URL('client.history.js', import.meta.url), 'utf8'),
  }))
  routes.get('history', PageQuery, (query) => valueOrRefuse(readPage(runtime, query, PAGE_SIZE.shown)))
  routes.get('history/scorecard', Filter, async (filter) => valueOrRefuse(await scorecardOf(runtime, filter)))
  routes.get('history/export', ExportQuery, async ({ format, ...query }) => {
    const { entries, next } = valueOrRefuse(readPage(runtime, query, PAGE_SIZE.exported))
    const { exportPart } = await import('./export.ts')
    return { text: await exportPart(ctx, format, entries, query.before === undefined), next }
  })

  routes.get('ratings', v.object({ runId: Id, cursor: Cursor }), ({ runId, cursor }) =>
    liveUpdate(rowOf(runId)?.ratings ?? {}, false, cursor),
  )
  routes.post('ratings', Rate, async ({ runId, item, rating }) => {
    addIfMissing(runId)
    const isRaised = [...peersOf(ctx).values()].some((peer) => peer.details(runId)?.items.some(({ id }) => id === item))
    if (!isRaised || !valueOrRefuse(await rate(store, runId, [item], rating))) throw new RouteError(404, NOT_ON_RECORD)
    return {}
  })
  routes.post('history/prices', Prices, async (prices) => {
    valueOrRefuse(await store.write((database) => writeNote(database, 'prices', prices)))
    return {}
  })

  routes.post('history/delete', v.object({ runId: Id }), async ({ runId }) => {
    const row = rowOf(runId)
    const peer = row && peersOf(ctx).get(row.plugin)
    if (!peer) throw row ? new RouteError(409, NOT_LOADED) : new RouteError(404, NOT_ON_RECORD)
    valueOrRefuse(await peer.remove([runId]))
    return {}
  })
  routes.post('history/delete-all', NO_INPUT, async () => {
    for (const peer of peersOf(ctx).values()) valueOrRefuse(await peer.remove('all'))
    return {}
  })
}
