import { stripVTControlCharacters } from 'node:util'
import { SUMMARIES, type Summary } from './summaries.ts'
import type { CheckKind, CheckOutcome, Counts } from './types.ts'

/** A line of output, and a row of the table that it matches. */
export interface SummaryLine {
  text: string
  row: Summary
}

/** What a check's output says, whatever its exit code. */
export interface Reading {
  says: CheckOutcome
  /** False if it rests on lines about single tests, files or packages. */
  ofWholeRun: boolean
  counts?: Counts
  lines: string[]
}

/** Task runners put a name before each line, and compilers a place. */
const PREFIX = String.raw`(?:\[[\w:@/.-]+\] |[\w@/\\.:#(),[\]-]+(?:(?: [\w:-]+)?: | - | +\| ))?[ \t\u2009]*`
const SUMMARY_LINE = new RegExp(`(${PREFIX})(?:${SUMMARIES.map(({ line }) => line.source).join('|')})`, 'my')
const ROWS = SUMMARIES.map((row) => ({ row, start: new RegExp(row.line, 'my') }))
/** A run with more lines than this to go by is a package of packages, and its end says enough. */
const MOST_LINES = 200
const LINES_KEPT = 6
const LINE_LIMIT = 200

export function summaryLinesOf(output: string): SummaryLine[] {
  const text = output.includes('\u001b') ? stripVTControlCharacters(output) : output
  const matchAt = (pattern: RegExp, index: number) => {
    pattern.lastIndex = index
    return pattern.exec(text)
  }
  const spans: { from: number; afterPrefix: number; to: number }[] = []
  for (let from = 0, to = 0; from < text.length; from = to + 1) {
    to = text.indexOf('\n', from)
    if (to < 0) to = text.length
    const prefix = matchAt(SUMMARY_LINE, from)?.[1]
    if (prefix !== undefined) spans.push({ from, afterPrefix: from + prefix.length, to })
  }
  return spans.slice(-MOST_LINES).flatMap(({ from, afterPrefix, to }) => {
    const line = text.slice(from, Math.min(to, from + LINE_LIMIT)).trim()
    return ROWS.filter(({ start }) => matchAt(start, afterPrefix)).map(({ row }) => ({ text: line, row }))
  })
}

/** `runs` is how many commands of this kind wrote the output. With `shared`, a check of another kind did too. */
export function readingOf(found: SummaryLine[], kind: CheckKind, { runs = 1, shared = false } = {}): Reading {
  const own = found.filter(({ row }) => row.of.includes(kind) && !(shared && row.of.length > 2))
  const superseded = own.filter(({ row }) => row.last).slice(0, -runs)
  const lines = own.filter((line) => !superseded.includes(line))
  const saying = (says: Summary['says'], detail = false) =>
    lines.filter(({ row }) => row.says === says && (row.detail ?? false) === detail)

  const tallies = saying('counts')
  const counts = tallies.length > 0 ? countsOf(tallies.map(({ text }) => text)) : undefined
  const reading = (says: CheckOutcome, from: SummaryLine[], ofWholeRun = true): Reading => {
    const texts = [...new Set([...from, ...tallies].map(({ text }) => text))]
    return { says, ofWholeRun, counts, lines: texts.slice(-LINES_KEPT) }
  }
  const hasAny = (...groups: SummaryLine[][]) => groups.some((group) => group.length > 0)
  const [failed, passed, idle] = [saying('failed'), saying('passed'), saying('nothing-ran')]
  const [oneFailed, onePassed] = [saying('failed', true), saying('passed', true)]
  const noPackageHasTests = hasAny(saying('nothing-ran', true)) && !hasAny(failed, oneFailed) && !counts?.failed
  const somePassed = Boolean(counts?.passed) || onePassed.some(({ text }) => /^ok\b(?!.*\[no test)/.test(text))

  if (!somePassed && (hasAny(idle) || noPackageHasTests)) {
    return { ...reading('nothing-ran', [...idle, ...saying('nothing-ran', true)], hasAny(idle)), counts: undefined }
  }
  if (counts?.failed || hasAny(failed)) return reading('failed', [...oneFailed.slice(0, 3), ...failed])
  if (counts) return reading(counts.passed ? 'passed' : 'nothing-ran', [])
  if (hasAny(oneFailed)) return reading('failed', oneFailed, false)
  if (hasAny(passed)) return reading('passed', passed)
  return reading(hasAny(onePassed) ? 'passed' : 'unknown', onePassed, false)
}

const LABELS = {
  passed: /^(?:pass|passed|passing|succeeded|success)$/,
  failed: /^(?:fail|failed|failing|failures?|errors?|exceptions?|cancelled)$/,
  skipped: /^(?:skipped|skips|pending|incomplete|expected failures)$/,
  total: /^(?:total|tests?|tests run|ran|out of|examples?|specs?|runs?)$/,
}
const NUMBER_FIRST = /(?<![\d.])(?<number>\d+) (?:tests? (?=passed|failed))?(?<label>[a-z]+)/g
const LABEL_FIRST = /(?<label>expected failures|tests run|out of|[a-z]+)(?:[:=] *| +| +\] )(?<number>\d+)(?![\d.]\w)/g
const LABELS_COME_FIRST = /[#ℹ] \w+:? +\d|=\d|: succeeded \d|(?:failures|failed|assertions): +\d| {2}\] \d/

/** Adds up lines such as "3 failed, 40 passed" and "Tests run: 43, Failures: 3". */
function countsOf(lines: string[]): Counts {
  const sums: Partial<Record<string, number>> = {}
  for (const line of lines.map((text) => text.toLowerCase())) {
    const pairs = [...line.matchAll(LABELS_COME_FIRST.test(line) ? LABEL_FIRST : NUMBER_FIRST)]
    for (const { groups } of [...pairs, ...line.matchAll(/(?<label>out of) (?<number>\d+)/g)]) {
      const name = Object.entries(LABELS).find(([, label]) => label.test(groups?.label ?? ''))?.[0]
      if (name) sums[name] = (sums[name] ?? 0) + Number(groups?.number)
    }
  }
  const { passed, failed = 0, skipped = 0, total } = sums
  // Subtests can fail more often than there are tests.
  return { failed, passed: passed ?? (total === undefined ? undefined : Math.max(0, total - failed - skipped)) }
}
