import { offerCommand } from '../host/commands.ts'
import { isSubagent, listStoredSessions, liveSession, type SessionHeader } from '../host/index.ts'
import { explain, type Outcome } from '../outcome/outcome.ts'
import type { Runtime } from '../plugin/runtime.ts'
import type { Run } from '../runs/run.ts'
import type { Runs } from '../runs/runs.ts'
import type { Where } from '../runs/table.ts'
import type { Localized } from '../text/localized.ts'
import type { Routes } from '../web/routes.ts'
import type { FeatureStatus } from '../wire.ts'
import { conferCommand } from './command.ts'
import { itemsOf, outcomeOf } from './items.ts'
import { joinPeers } from './peers.ts'
import { rate, serveHistory } from './routes.ts'
import { forgetDeletedSessions, noteSession, ownerIdOf, type HeaderOf } from './sessions.ts'
import { deleteRows, hasRow, readNote, saveRow, writeNote } from './table.ts'
import type { Rating, Ratings } from './types.ts'

const OLDER_RUNS_ADDED = 2000
const SWEEP_EVERY_MS = 3_600_000

export interface HistoryOptions<R extends Run> {
  /** Why the settings keep the plugin from its work, and what to do about that. */
  whyIdle?(): Omit<FeatureStatus, 'available'> | undefined
  /** Deletes what the plugin keeps of a session beside the runs that it asked for. */
  forgetSession?(sessionId: string): unknown
  /** In place of `runs.remove`, where other records repeat a run's text. */
  remove?(runIds: string[] | 'all'): Promise<Outcome<unknown>>
  evalRow?(run: R, ratings: Ratings): Promise<object | undefined>
}

/** For `whyIdle`. `page` is the title of the plugin's settings. */
export const switchedOff = (page: Localized) => ({
  name: { en: 'Switched off', zh: '已关闭' },
  detail: {
    en: `Switch it on in Settings → ${page.en}, or set enabled: true in its row.`,
    zh: `请在“设置 → ${page.zh}”中开启。`,
  },
})

export interface History {
  /** For an action that says what the user thinks of some items, such as sending them to the agent. */
  rate(runId: string, items: string[], rating: Rating): void
  /** For a session of which something other than a run is stored, so that `forgetSession` hears of its deletion. */
  noteSession(header: SessionHeader): void
}

/** Puts a plugin's runs on the Second opinions page, which any one of the plugins serves for all. */
export function keepHistory<R extends Run>(
  { runtime, routes, runs }: { runtime: Runtime; routes: Routes; runs: Runs<R> },
  options: HistoryOptions<R> = {},
): History {
  const { ctx, name, ledger } = runtime
  const noted = new WeakSet<SessionHeader>()
  const listed = new WeakSet<R>()
  const { remove = (runIds) => runs.remove(runIds) } = options
  const liveHeader: HeaderOf = (sessionId) => liveSession(ctx, sessionId)?.header
  let sweptAt = 0

  function noteOnce(header: SessionHeader): void {
    if (!noted.has(header)) noteSession(runtime, header)
    noted.add(header)
  }

  function record(run: R, ms: number, headerOf = liveHeader): void {
    const header = headerOf(run.sessionId)
    if (header) noteOnce(header)
    const report = runs.reportOf(run)
    const raised = itemsOf(report).length
    if (report.wasNotDue && raised === 0) {
      if (listed.delete(run)) ledger.store.queue((database) => deleteRows(database, name, [run.id]))
      return
    }
    listed.add(run)
    const place = { runId: run.id, plugin: name, sessionId: run.sessionId, workspace: header?.cwd ?? '' }
    const row = {
      ...place,
      ownerId: ownerIdOf(header, headerOf),
      at: run.startedAt,
      ms,
      outcome: outcomeOf(run, report),
      raised,
    }
    ledger.store.queue((database) => saveRow(database, row))
  }

  /** A card can show a run that the history does not: an old one, or an answer that is still under review. */
  function addIfMissing(run: R | undefined, headerOf?: HeaderOf): void {
    if (!run) return
    const known = ledger.store.read((database) => hasRow(database, run.id))
    if (known.ok && !known.value) record(run, run.state === 'running' ? 0 : run.lastAt - run.startedAt, headerOf)
  }

  async function sweep(): Promise<void> {
    sweptAt = Date.now()
    await forgetDeletedSessions(runtime, async (sessionId) => {
      await options.forgetSession?.(sessionId)
      return (await remove(runs.find({ sessionId } as Where<R>).map(({ id }) => id))).ok
    })
  }

  async function addOlderRuns(): Promise<void> {
    const added = ledger.store.read((database) => readNote(database, `added:${name}`))
    if (!added.ok || added.value || !runs.store.read(() => true).ok) return
    // The page and `/confer` must work without the logs. The next opening tries again.
    const stored = await listStoredSessions(ctx).catch(() => undefined)
    if (!stored) return
    const headers = new Map<string, SessionHeader>(stored.map(({ header }) => [header.id, header]))
    for (const run of runs.find({}, { limit: OLDER_RUNS_ADDED })) addIfMissing(run, (id) => headers.get(id))
    ledger.store.queue((database) => writeNote(database, `added:${name}`, true))
  }

  runs.watch({
    changed: (run, ms) => record(run, ms),
    removed: (ids) => ledger.store.queue((database) => deleteRows(database, name, ids)),
  })
  ctx.on('session/event', ({ header }, { type }) => {
    const isDue = type === 'turn/end' && !isSubagent(header) && Date.now() - sweptAt >= SWEEP_EVERY_MS
    if (isDue) runtime.background('Forgetting deleted sessions', sweep())
  })

  joinPeers(ctx, name, {
    catchUp: () => addOlderRuns().then(sweep),
    details(runId) {
      const run = runs.get(runId)
      if (!run) return undefined
      const report = runs.reportOf(run)
      const failure = run.failure && explain(run.failure)
      return { running: run.state === 'running', subject: report.subject, items: itemsOf(report), failure }
    },
    remove,
    async evalRow(runId, ratings) {
      const run = runs.get(runId)
      return run && options.evalRow?.(run, ratings)
    },
    problems() {
      const idle = options.whyIdle?.()
      return [
        ...(idle ? [{ ...idle, available: false }] : []),
        ...runtime.features().filter(({ available }) => !available),
      ]
    },
    toolChars: () => [...runtime.toolChars.values()].reduce((sum, chars) => sum + chars, 0),
    lead: () => offerCommand(ctx, conferCommand(runtime)),
  })
  serveHistory(runtime, routes, (runId) => addIfMissing(runs.get(runId)))
  return {
    rate(runId, items, rating) {
      addIfMissing(runs.get(runId))
      void rate(ledger.store, runId, items, rating)
    },
    noteSession: noteOnce,
  }
}
