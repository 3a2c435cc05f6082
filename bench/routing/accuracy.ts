import { callerPath, UsageError } from '../cli.ts'
import { percent } from '../statistics.ts'
import { readDataset, type Dataset } from './dataset.ts'
import { searchAll, type Searched } from './searches.ts'

interface Trial {
  sessionId: string
  /** Where the right session came, from 1. Infinity when it was not among the first three. */
  place: number
  fits: boolean
  fitsWithoutIt: boolean
}

function trialOf({ query: { sessionId }, amongAll, amongOthers }: Searched): Trial {
  const place = amongAll.candidates.findIndex((candidate) => candidate.sessionId === sessionId) + 1 || Infinity
  return { sessionId, place, fits: amongAll.fits, fitsWithoutIt: amongOthers.fits }
}

function summarise(trials: Trial[]) {
  const share = (holds: (trial: Trial) => boolean) => percent(trials.filter(holds).length, trials.length)
  return {
    queries: trials.length,
    top1: share(({ place }) => place === 1),
    top3: share(({ place }) => place <= 3),
    '"none fits"': share(({ fits }) => !fits),
    '"none fits", though first': share(({ fits, place }) => !fits && place === 1),
    '"none fits", session removed': share(({ fitsWithoutIt }) => !fitsWithoutIt),
  }
}

/** Ids are only labels: their first segment names a source, and their order deals the sessions into halves. */
function groupsOf(trials: Trial[], dataset: Dataset): [string, Trial[]][] {
  const firstHalf = new Set(dataset.sessions.filter((_, index) => index % 2 === 0).map(({ id }) => id))
  const sources = Map.groupBy(trials, ({ sessionId }) => `source ${sessionId.split('-')[0]}`)
  const halves = Map.groupBy(trials, ({ sessionId }) => (firstHalf.has(sessionId) ? 'odd sessions' : 'even sessions'))
  const showSources = sources.size > 1 && sources.size <= 10
  return [...(showSources ? sources : []), ...halves, ['all', trials]]
}

export async function run(args: string[]): Promise<void> {
  const [file] = args
  if (file === undefined || args.length > 1) throw new UsageError('Usage: npm run bench -- routing FILE')
  const dataset = await readDataset(callerPath(file))
  const trials = (await searchAll(dataset)).map(trialOf)

  console.table(Object.fromEntries(groupsOf(trials, dataset).map(([name, group]) => [name, summarise(group)])))
  const { top1, top3 } = summarise(trials)
  console.log(JSON.stringify({ top1, top3 }))
}
