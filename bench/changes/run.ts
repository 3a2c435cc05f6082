import { appendFile, writeFile } from 'node:fs/promises'
import { messageOf } from '@dsh-confer/core/outcome'
import { pMapIterable } from 'p-map'
import * as v from 'valibot'
import { asker } from '../ask.ts'
import { callerPath, readFileAndFlags, readJsonLines, UsageError } from '../cli.ts'
import { CALL_FLAGS, CALL_USAGE, callOptionsOf } from '../endpoint.ts'
import { printReport } from './report.ts'
import { reviewPatch } from './review.ts'

const USAGE = `Usage: npm run eval -- changes FILE --base-url URL --model NAME [options]

FILE has one {id, request, patch} a line. With "resolved" too, the scores are printed.

  --out <file>         Writes {id, findings} a line
${CALL_USAGE}`

const FLAGS = { ...CALL_FLAGS, out: { type: 'string' } } as const

const Row = v.object({
  id: v.union([v.string(), v.number()]),
  request: v.string(),
  patch: v.string(),
  resolved: v.optional(v.boolean()),
})

export async function run(args: string[]): Promise<void> {
  const { file, flags } = readFileAndFlags(args, FLAGS, USAGE)
  const { settings, concurrency, limit } = callOptionsOf(flags, USAGE)
  const { ask } = asker(settings)
  const rows = (await readJsonLines(callerPath(file), Row, '{id, request, patch}')).slice(0, limit)
  const out = flags.out === undefined ? undefined : await emptyFile(callerPath(flags.out))

  const results = []
  const review = async (row: (typeof rows)[number]) => ({ row, review: await reviewPatch(row, ask) })
  for await (const { row, review: result } of pMapIterable(rows, review, { concurrency })) {
    if (out) await appendFile(out, `${JSON.stringify({ id: row.id, ...result })}\n`)
    results.push({ ...result, resolved: row.resolved })
  }
  printReport(results)
}

async function emptyFile(path: string): Promise<string> {
  await writeFile(path, '').catch((error: unknown) => {
    throw new UsageError(`Cannot write ${path}: ${messageOf(error)}`)
  })
  return path
}
