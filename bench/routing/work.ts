import { statSync } from 'node:fs'
import { callerPath, UsageError } from '../cli.ts'
import { percent } from '../statistics.ts'
import { contentOf, readSessions } from './turns.ts'
import { syncFully, withRouter } from './with-router.ts'
import { queriesOf } from './work-queries.ts'

interface Trial {
  kind: string
  half: string
  /** Only one session is right. */
  unique: boolean
  /** Where the first right session came, from 1. Infinity when none was among the first three. */
  place: number
  fits: boolean
  fitsWithoutThem: boolean
}

function summarise(trials: Trial[]) {
  const share = (holds: (trial: Trial) => boolean) => percent(trials.filter(holds).length, trials.length)
  return {
    queries: trials.length,
    top1: share(({ place }) => place === 1),
    top3: share(({ place }) => place <= 3),
    '"none fits"': share(({ fits }) => !fits),
    '"none fits", sessions removed': share(({ fitsWithoutThem }) => !fitsWithoutThem),
  }
}

export async function run(args: string[]): Promise<void> {
  const [file] = args
  if (file === undefined || args.length > 1) throw new UsageError('Usage: npm run bench -- work FILE')
  const turns = await readSessions(callerPath(file))
  const contents = new Map(Array.from(turns, ([id, own]) => [id, contentOf(own)]))
  const sessions = Array.from(contents, ([id, { title }]) => ({ id, title }))
  const source = { list: async () => sessions, read: async (id: string) => contents.get(id) ?? { messages: [] } }

  const trials: Trial[] = []
  const indexBytes = await withRouter(source, async (router, indexFile) => {
    await syncFully(router)
    for (const [at, queries] of [...queriesOf(turns).values()].entries()) {
      for (const { kind, text, right } of queries) {
        const { candidates, fits } = await router.route({ question: text, sessions, limit: 3 })
        const place = candidates.findIndex(({ sessionId }) => right.includes(sessionId)) + 1 || Infinity
        const half = at % 2 === 0 ? 'odd sessions' : 'even sessions'
        const others = sessions.filter(({ id }) => !right.includes(id))
        const without = await router.route({ question: text, sessions: others, limit: 3 })
        trials.push({ kind, half, unique: right.length === 1, place, fits, fitsWithoutThem: without.fits })
      }
    }
    return statSync(indexFile).size
  })
  if (trials.length === 0) throw new UsageError(`${file} has no error line and no changed file to ask about`)

  const groups: [string, Trial[]][] = [
    ...Map.groupBy(trials, ({ kind }) => kind),
    ...Map.groupBy(trials, ({ half }) => half),
    ['one right session', trials.filter(({ unique }) => unique)],
    ['all', trials],
  ]
  console.table(Object.fromEntries(groups.map(([name, group]) => [name, summarise(group)])))
  const { top1, top3 } = summarise(trials)
  const logBytes = Buffer.byteLength(JSON.stringify([...contents.values()]))
  console.log(JSON.stringify({ top1, top3, sessions: sessions.length, indexPercent: percent(indexBytes, logBytes) }))
}
