import type { RunReport } from '../runs/report.ts'
import type { Run } from '../runs/run.ts'
import type { Item, RunOutcome } from './types.ts'

const FAULTY_VERDICTS = ['contradicted', 'stale', 'unsupported']

export function itemsOf({ claims = [], findings = [], advice }: RunReport): Item[] {
  return [
    ...claims.flatMap(({ quote, verdict }, index) =>
      FAULTY_VERDICTS.includes(verdict) ? { id: `claim-${index}`, text: quote } : [],
    ),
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
