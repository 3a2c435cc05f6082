import { maskSecrets } from '../../text/index.ts'
import { readingOf, type Reading, type SummaryLine } from './output.ts'
import type { Purpose } from './purpose.ts'
import type { Invocation } from './shell.ts'
import type { Check, CheckKind, CheckOutcome } from './types.ts'

export interface Program extends Invocation {
  purpose: Purpose
}

/** One command line, and how it ended. */
export interface FinishedLine {
  programs: Program[]
  summaries: SummaryLine[]
  exitCode: number | 'unfinished' | undefined
}

const COMMAND_LIMIT = 300
const NOT_FOUND = 127
/** By `timeout`, or by a signal to stop. */
const CUT_SHORT = new Set<number | undefined>([124, 130, 137, 143])
const NEVER_FAILS = /^(?:cd|pushd|export|set|source|\.|echo|printf|true|clear|tail|head|tee|cat|Set-Location)$/
const KEEPS_THE_END = /^(?:tail|tee|cat|Out-String|Tee-Object)$/

export const kindsOf = ({ purpose }: Pick<Program, 'purpose'>): CheckKind[] =>
  purpose.jobs.filter((job) => job !== 'format')

/** What one program of a command line found, going by the line's exit code where that is its own, else by the output. */
export function checkOf(program: Program, kind: CheckKind, line: FinishedLine): Check {
  const reading = readingFor(program, kind, line)
  const exitCode = ownExitCode(program, line)
  const outcome = outcomeOf(program, kind, reading, line)
  const agrees = reading.says === outcome
  return {
    kind,
    command: maskSecrets(program.text).slice(0, COMMAND_LIMIT).toWellFormed(),
    outcome,
    exitCode,
    counts: agrees && (outcome === 'passed' || reading.counts?.failed) ? reading.counts : undefined,
    lines: agrees || outcome === 'unknown' ? reading.lines.map((text) => maskSecrets(text)) : [],
    only: kind === 'tests' ? program.purpose.only : [],
  }
}

function outcomeOf(program: Program, kind: CheckKind, reading: Reading, line: FinishedLine): CheckOutcome {
  const exitCode = ownExitCode(program, line)
  // `cargo test | tail` ends on the doc tests, of which there are often none.
  if (reading.says === 'nothing-ran' && !reading.ofWholeRun && program.filters.length > 0) return 'unknown'
  if (exitCode === 0) {
    if (reading.says === 'nothing-ran' && kind === 'tests') return 'nothing-ran'
    // A project's script may drop its runner's exit code. Only a run that ends on a count of failures shows that.
    const last = line.summaries.findLast(({ text, row }) => row.says === 'counts' && /[1-9]/.test(text))
    const dropped = !program.purpose.language && kind === 'tests' && last && readingOf([last], kind).says === 'failed'
    return dropped ? 'failed' : 'passed'
  }
  if (exitCode === NOT_FOUND || reading.says === 'nothing-ran') return 'nothing-ran'
  if (reading.says === 'failed') return 'failed'
  if (CUT_SHORT.has(exitCode) || line.exitCode === 'unfinished') return 'unknown'
  // A task can fail after its tests have passed, on coverage or lint, and a build can fail in its tests.
  const countsAllPassed = reading.says === 'passed' && reading.counts !== undefined
  if (exitCode !== undefined && kindsOf(program).length === 1) return countsAllPassed ? 'unknown' : 'failed'

  const chain = line.programs.filter((other) => other.chain === program.chain)
  const says = (other: Program) => kindsOf(other).map((each) => readingFor(other, each, line).says)
  const at = chain.indexOf(program)
  if (chain.slice(0, at).flatMap(says).includes('failed')) return 'nothing-ran'
  if (
    chain
      .slice(at + 1)
      .flatMap(says)
      .some((said) => said === 'passed' || said === 'failed')
  )
    return 'passed'

  const sawTheEnd = program.filters.every((filter) => KEEPS_THE_END.test(filter))
  return reading.says === 'passed' && (reading.ofWholeRun || sawTheEnd) && !isCut(program, reading)
    ? 'passed'
    : 'unknown'
}

/** Bun, Mocha and Node count failures on a line of their own, which `grep pass` drops. */
function isCut({ filters }: Program, { lines }: Reading): boolean {
  const picksLines = filters.some((filter) => !KEEPS_THE_END.test(filter))
  return picksLines && lines.every((text) => /^(?:[#ℹ] pass \d+|\d+ pass(?:ing)?\b.*|Ran \d+ .*)$/.test(text))
}

function ownExitCode(program: Program, { programs, exitCode }: FinishedLine): number | undefined {
  if (!program.decidesExit || exitCode === 'unfinished') return undefined
  if (exitCode === 0) return 0
  const couldFail = programs.filter(({ decidesExit, words }) => decidesExit && !NEVER_FAILS.test(words[0] ?? ''))
  return couldFail.length === 1 ? exitCode : undefined
}

/** Several runs of one kind share the output. Each takes its own summary where there is one for each. */
function readingFor(program: Program, kind: CheckKind, { programs, summaries }: FinishedLine): Reading {
  const runs = programs.filter((other) => kindsOf(other).includes(kind))
  const shared = programs.flatMap(kindsOf).some((other) => other !== kind) && kindsOf(program).length <= 1
  const whole = readingOf(summaries, kind, { runs: Math.max(1, runs.length), shared })
  if (runs.length <= 1) return whole

  const tallies = summaries.filter(({ row }) => row.says === 'counts' && row.of.includes(kind))
  const each = tallies.length / runs.length
  const at = runs.indexOf(program)
  if (each >= 1 && Number.isInteger(each)) return readingOf(tallies.slice(at * each, (at + 1) * each), kind)
  return { ...whole, says: whole.says === 'passed' ? 'passed' : 'unknown', counts: undefined }
}
