import type { RunReport } from '../runs/report.ts'
import type { Run } from '../runs/run.ts'
import type { Item, RunOutcome } from './types.ts'

const FAULTY_VERDICTS = ['contradicted', 'stale', 'unsupported']

export function itemsOf({ claims = [], warnings = [], findings = [], advice }: RunReport): Item[] {
  const faulty = claims.filter(({ verdict }) => FAULTY_VERDICTS.includes(verdict))
  return [
    // An answer that says the same thing twice has made one mistake.
    ...faulty
      .filter(({ kind }, place) => faulty.findIndex((other) => other.kind === kind) === place)
      .map(({ kind, quote, verdict }) => ({ id: `claim-${kind}`, text: quote, verdict: verdict as Item['verdict'] })),
    ...warnings.map((text, index) => ({ id: `warning-${index}`, text })),
    ...findings.map(({ text, path, line }, index) => ({
      id: `finding-${index}`,
      text: path ? `${[path, line].filter(Boolean).join(':')}: ${text}` : text,
    })),
    ...(advice ? [{ id: 'advice', text: advice }] : []),
  ]
}

/** One that is still running counts as stopped, which is what a crash would leave. */
export function outcomeOf({ state }: Run, report: RunReport): RunOutcome {
  if (itemsOf(report).length > 0) return 'raised'
  if (state !== 'done' && state !== 'failed') return 'stopped'
  return state === 'failed' || report.faults?.unchecked ? 'unchecked' : 'clear'
}
