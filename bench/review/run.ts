import { join } from 'node:path'
import { Presets, SingleBar } from 'cli-progress'
import pMap from 'p-map'
import { callerPath, readFileAndFlags } from '../cli.ts'
import { CALL_FLAGS, callOptionsOf } from '../endpoint.ts'
import type { MethodName } from './methods.ts'
import { resumable } from './progress.ts'
import { printReport } from './report.ts'
import { readRows } from './rows.ts'

const USAGE = `Usage: npm run eval -- review FILE --base-url URL --model NAME [options]

  --limit <rows>       Only the first rows of FILE
  --no-baseline        Skip the "check this and rewrite it" baseline
  --concurrency <n>    Calls at once (default 1)
  --max-tokens <n>     For each reply (default 4096)
  --timeout <seconds>  For each call (default 300)
  --state-dir <dir>    Where replies are kept, to read and to resume from (default .confer/eval)

CONFER_API_KEY is the server's key, if it needs one.`

const FLAGS = {
  ...CALL_FLAGS,
  'no-baseline': { type: 'boolean' },
  'max-tokens': { type: 'string', default: '4096' },
  'state-dir': { type: 'string', default: join(import.meta.dirname, '../../.confer/eval') },
} as const

export async function run(args: string[]): Promise<void> {
  const { file, flags } = readFileAndFlags(args, FLAGS, USAGE)
  const { settings, concurrency, limit } = callOptionsOf(flags, USAGE)
  const rows = (await readRows(callerPath(file))).slice(0, limit)
  const methods: MethodName[] = flags['no-baseline'] ? ['review'] : ['review', 'baseline']
  const jobs = rows.flatMap((row) => methods.map((method) => ({ row, method })))
  const attempt = resumable(callerPath(flags['state-dir']), settings)

  const bar = new SingleBar({ noTTYOutput: true, notTTYSchedule: 30_000 }, Presets.shades_classic)
  bar.start(jobs.length, 0)
  async function trial(job: (typeof jobs)[number]) {
    const made = await attempt(job.method, job.row)
    bar.increment()
    return { ...job, attempt: made }
  }
  printReport(await pMap(jobs, trial, { concurrency }).finally(() => bar.stop()))
}
