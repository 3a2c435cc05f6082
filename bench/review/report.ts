import { describeMean, describeShare, percent } from '../statistics.ts'
import { isRight } from './grade.ts'
import type { Attempt, MethodName } from './methods.ts'
import type { Row } from './rows.ts'

export interface Trial {
  row: Row
  method: MethodName
  attempt: Attempt
}

/** An untouched draft keeps its label. */
function endsRight({ row, attempt }: Trial): boolean {
  return 'unchecked' in attempt || attempt.text === row.draft ? row.correct : isRight(row, attempt.text)
}

function countsOf(trials: Trial[]) {
  const wrong = trials.filter(({ row }) => !row.correct)
  const right = trials.filter(({ row }) => row.correct)
  return {
    fixed: [wrong.filter(endsRight).length, wrong.length],
    broken: [right.filter((trial) => !endsRight(trial)).length, right.length],
    unchecked: [trials.filter(({ attempt }) => 'unchecked' in attempt).length, trials.length],
  } as const
}

/** An objection leaves the draft as it is, with a warning. */
function objectionsTo(trials: Trial[], correct: boolean): string {
  const drafts = trials.filter(({ row }) => row.correct === correct)
  return describeShare(drafts.filter(({ attempt }) => 'text' in attempt && attempt.objected).length, drafts.length)
}

function printTable(title: string, trials: Trial[]): void {
  const table: Record<string, Record<string, string>> = {}
  for (const [method, own] of Map.groupBy(trials, (trial) => trial.method)) {
    const { fixed, broken, unchecked } = countsOf(own)
    const column = {
      'wrong drafts fixed': describeShare(...fixed),
      'right drafts broken': describeShare(...broken),
      'wrong drafts only objected to': objectionsTo(own, false),
      'right drafts objected to': objectionsTo(own, true),
      'not checked': describeShare(...unchecked),
      'input tokens': describeMean(own.map(({ attempt }) => attempt.inputTokens)),
      'output tokens': describeMean(own.map(({ attempt }) => attempt.outputTokens)),
      'delay (s)': describeMean(own.map(({ attempt }) => attempt.ms / 1000)),
    }
    for (const [measure, value] of Object.entries(column)) (table[measure] ??= {})[method] = value
  }
  console.log(`${title}, with 95% intervals`)
  console.table(table)
}

/** In percent, or null where there is no such row. */
function sharesOf(trials: Trial[]) {
  const shares = Object.entries(countsOf(trials))
  return Object.fromEntries(shares.map(([name, [count, total]]) => [name, total ? percent(count, total) : null]))
}

export function printReport(trials: Trial[]): void {
  const kindOf = ({ row }: Trial) => `Drafts ${row.evidence.length > 0 ? 'with' : 'without'} tool output`
  for (const [title, group] of Map.groupBy(trials, kindOf)) printTable(title, group)

  const { review = [], baseline } = Object.groupBy(trials, ({ method }) => method)
  const causes = review.flatMap(({ attempt }) => ('unchecked' in attempt ? [attempt.unchecked] : []))
  for (const [cause, { length }] of Map.groupBy(causes, String)) console.log(`Not checked, ${length} times: ${cause}`)
  const misread = review.filter(({ row }) => isRight(row, row.draft) !== row.correct).map(({ row }) => row.id)
  if (misread.length > 0) console.log(`The grader disagrees with the label of these drafts: ${misread.join(', ')}`)

  console.log(JSON.stringify({ ...sharesOf(review), rows: review.length, baseline: baseline && sharesOf(baseline) }))
}
