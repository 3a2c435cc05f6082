import { fence } from '@dsh-confer/core/text'
import pMap from 'p-map'
import type { RouteResult } from '../../packages/swarm/src/routing/index.ts'
import { proposalOf } from '../../packages/swarm/src/tools/proposal.ts'
import { textFor } from '../../packages/swarm/src/tools/render.ts'
import { asker, type Ask } from '../ask.ts'
import { callerPath, readFileAndFlags } from '../cli.ts'
import { CALL_FLAGS, CALL_USAGE, callOptionsOf } from '../endpoint.ts'
import { describeShare } from '../statistics.ts'
import { readDataset, type Dataset } from './dataset.ts'
import { searchAll } from './searches.ts'

const USAGE = `Usage: npm run eval -- routing FILE --base-url URL --model NAME [options]

FILE is as for npm run bench -- routing.

${CALL_USAGE}`

const ID_OR_NONE = /^\W*(session-\d+|none)\W*$/i

type Choice = { kind: 'session'; id: string } | { kind: 'nobody' | 'unreadable' }

/** Whom the model asks, once it has read what `ask_session` returns without a target. */
async function choose(ask: Ask, { sessions }: Dataset, question: string, found: RouteResult): Promise<Choice> {
  // The file's ids are labels, which the model must not see.
  const shown = found.candidates.map(({ sessionId: id, reason: why, ...evidence }) => {
    const at = sessions.findIndex((session) => session.id === id)
    const { title: name = '', cwd } = sessions[at] ?? {}
    return { ...evidence, id, sessionId: `session-${at}`, name, cwd, why, running: false, updatedAt: Date.now() }
  })
  const proposal = proposalOf({ fits: found.fits, candidates: shown })
  if (!found.fits && !proposal.nearest) return { kind: 'nobody' }
  const reply = await ask(
    [
      "You called ask_session with no target, to find another of the user's sessions that can answer this:",
      fence('question', question),
      `It returned:\n\n${textFor(proposal)}`,
      'Reply with only the id of the session that you ask next, or with: none',
    ].join('\n\n'),
  )
  const said = reply.ok ? ID_OR_NONE.exec(reply.value)?.[1]?.toLowerCase() : undefined
  const picked = shown.find(({ sessionId }) => sessionId === said)
  return picked ? { kind: 'session', id: picked.id } : { kind: said === 'none' ? 'nobody' : 'unreadable' }
}

export async function run(args: string[]): Promise<void> {
  const { file, flags } = readFileAndFlags(args, CALL_FLAGS, USAGE)
  const { settings, concurrency, limit } = callOptionsOf(flags, USAGE)
  const { ask } = asker(settings)
  const dataset = await readDataset(callerPath(file))

  const trials = await pMap(
    await searchAll({ ...dataset, queries: dataset.queries.slice(0, limit) }),
    async ({ query, amongAll, amongOthers }) => ({
      right: query.sessionId,
      present: await choose(ask, dataset, query.text, amongAll),
      removed: await choose(ask, dataset, query.text, amongOthers),
    }),
    { concurrency },
  )
  const print = (label: string, holds: (trial: (typeof trials)[number]) => boolean) =>
    console.log(label.padEnd(44), describeShare(trials.filter(holds).length, trials.length))
  print('Asks the right session', ({ present, right }) => present.kind === 'session' && present.id === right)
  print('Asks another', ({ present, right }) => present.kind === 'session' && present.id !== right)
  print('Asks nobody', ({ present }) => present.kind === 'nobody')
  print('Asks nobody, with the right one removed', ({ removed }) => removed.kind === 'nobody')
  print('A call failed or its reply was unreadable', ({ present, removed }) =>
    [present.kind, removed.kind].includes('unreadable'),
  )
}
