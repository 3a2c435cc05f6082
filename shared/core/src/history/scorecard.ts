import { succeeded, type Outcome } from '../outcome/outcome.ts'
import type { Runtime } from '../plugin/runtime.ts'
import { utcDay } from '../runs/ledger.ts'
import { addCost, noCost } from './cost.ts'
import { peersOf } from './peers.ts'
import { readPrices, visitRows, type HistoryRow } from './table.ts'
import type { HistoryFilter, Prices, Score, Scorecard, TokensByModel } from './types.ts'

const DAYS_CHARTED = 30
const DAY_MS = 86_400_000

type Tally = Omit<Score, 'medianMs'> & { waits: number[] }

function add(tallies: Map<string, Tally>, name: string, row: HistoryRow, tokens: TokensByModel, prices: Prices): void {
  const tally = tallies.get(name) ?? {
    name,
    runs: 0,
    raised: 0,
    useful: 0,
    wrong: 0,
    unchecked: 0,
    waits: [],
    ...noCost(),
  }
  tallies.set(name, tally)
  tally.runs++
  tally.raised += row.raised
  for (const rating of Object.values(row.ratings)) tally[rating]++
  if (row.outcome === 'unchecked') tally.unchecked++
  if (row.outcome !== 'stopped') tally.waits.push(row.ms)
  addCost(tally, tokens, prices)
}

function scoresOf(tallies: Map<string, Tally>): Score[] {
  const scores = Array.from(tallies.values(), ({ waits, ...score }) => {
    const sorted = Float64Array.from(waits).sort()
    const middle = (sorted.length - 1) / 2
    return { ...score, medianMs: ((sorted[Math.floor(middle)] ?? 0) + (sorted[Math.ceil(middle)] ?? 0)) / 2 }
  })
  return scores.toSorted((a, b) => b.runs - a.runs)
}

/** A run counts for each model that it called, with that model's tokens. */
export async function scorecardOf({ ctx, ledger }: Runtime, filter: HistoryFilter): Promise<Outcome<Scorecard>> {
  const peers = [...peersOf(ctx)]
  for (const [, peer] of peers) await peer.catchUp()
  const prices = ledger.store.read(readPrices)
  if (!prices.ok) return prices

  const [byPlugin, byModel] = [new Map<string, Tally>(), new Map<string, Tally>()]
  const [plugins, workspaces] = [new Set(peers.map(([name]) => name)), new Set<string>()]
  const days = Array.from({ length: DAYS_CHARTED }, (_, ago) => ({ day: utcDay(ago), runs: 0, raised: 0 }))
  const today = Math.floor(Date.now() / DAY_MS)
  const visited = await visitRows(ledger.store, (row) => {
    plugins.add(row.plugin)
    if (row.workspace) workspaces.add(row.workspace)
    if ((filter.plugin ?? row.plugin) !== row.plugin || (filter.workspace ?? row.workspace) !== row.workspace) return
    add(byPlugin, row.plugin, row, row.tokens, prices.value)
    for (const [model, counts] of Object.entries(row.tokens))
      add(byModel, model, row, { [model]: counts }, prices.value)
    const day = days[today - Math.floor(row.at / DAY_MS)]
    if (day) Object.assign(day, { runs: day.runs + 1, raised: day.raised + Number(row.outcome === 'raised') })
  })
  if (!visited.ok) return visited
  return succeeded({
    byPlugin: scoresOf(byPlugin),
    byModel: scoresOf(byModel),
    days: days.toReversed(),
    plugins: [...plugins].toSorted(),
    workspaces: [...workspaces].toSorted(),
    prices: prices.value,
    toolChars: Object.fromEntries(peers.map(([name, peer]) => [name, peer.toolChars()])),
    problems: peers.flatMap(([plugin, peer]) => peer.problems().map(({ name, detail }) => ({ plugin, name, detail }))),
  })
}
