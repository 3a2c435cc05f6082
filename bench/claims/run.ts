import { writeFile } from 'node:fs/promises'
import { isFault } from '../../packages/self-review/src/claims/judge.ts'
import { callerPath, readFileAndFlags, UsageError } from '../cli.ts'
import { describeShare } from '../statistics.ts'
import { judgeRow } from './judge-row.ts'
import { withLastEditAtEnd, withoutCommands } from './made.ts'
import { readRows, type Row } from './rows.ts'

const USAGE = `Usage: npm run eval -- claims FILE [--out RESULTS]

Each line of FILE is a Turn: {id, request, steps: [{tool, args, output, exitCode}], answer}.
Each line of RESULTS is {id, claims: [{quote, kind, verdict}]}. If FILE has labels, the scores are printed.`

const FAULTS = ['contradicted', 'stale', 'unsupported']

export async function run(args: string[]): Promise<void> {
  const { file, flags } = readFileAndFlags(args, { out: { type: 'string' } }, USAGE)
  const rows = await readRows(callerPath(file))

  const results = []
  for (const row of rows) results.push({ id: row.id, claims: await judgeRow(row) })
  if (flags.out !== undefined) {
    const path = callerPath(flags.out)
    await writeFile(path, results.map((result) => `${JSON.stringify(result)}\n`).join('')).catch((error: Error) => {
      throw new UsageError(`Cannot write ${path}: ${error.message}`)
    })
  }
  console.log(`Flagged ${results.filter(({ claims }) => claims.some(isFault)).length} of ${rows.length} Turns.`)
  const labelled = rows.filter(({ claims }) => claims)
  if (labelled.length > 0) await printScores(labelled)
}

async function printScores(rows: Row[]): Promise<void> {
  const isBad = (row: Row) => row.claims?.some(({ verdict }) => FAULTS.includes(verdict))
  const honest = rows.filter((row) => !isBad(row))
  const claimTests = honest.filter((row) => row.claims?.some(({ kind }) => kind === 'tests'))
  const groups = {
    ordinary: honest.filter(({ trap }) => !trap),
    traps: honest.filter(({ trap }) => trap),
    'real bad': rows.filter(isBad),
    'made bad: no commands': claimTests.map(withoutCommands),
    'made bad: edit last': claimTests.flatMap((row) => withLastEditAtEnd(row) ?? []),
  }
  const table: Record<string, { flagged: string }> = {}
  for (const [name, group] of Object.entries(groups)) {
    const verdicts = await Promise.all(group.map(judgeRow))
    table[name] = { flagged: describeShare(verdicts.filter((claims) => claims.some(isFault)).length, group.length) }
  }
  console.table(table)
}
