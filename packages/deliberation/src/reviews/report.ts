import { isHeadless } from '@dsh-confer/core/host'
import type { Runtime } from '@dsh-confer/core/plugin'
import type { RunReport } from '@dsh-confer/core/runs'
import { briefFinding, changesOf } from '../changes/result.ts'
import type { Deliberation } from '../wire.ts'
import { describeLineFinding, describeRun } from './plain-text.ts'

const NAMES_IN_SUBJECT = 10

const itemsOf = ({ branches }: Deliberation) => branches.flatMap(({ packet }) => packet?.items ?? [])

export const countFindings = (run: Deliberation) => itemsOf(run).length + (run.changes?.findings.length ?? 0)

export function reportOf(run: Deliberation): RunReport {
  const { findings: onLines = [], hasGaps = false } = changesOf(run) ?? {}
  const items = itemsOf(run)
  const isUnfinished = run.state !== 'done' || run.branches.some(({ stopReason }) => stopReason !== 'completed')
  return {
    subject: subjectOf(run),
    findings: [...onLines.map(briefFinding), ...items.map(({ content, kind }) => ({ text: content, severity: kind }))],
    faults: {
      findings:
        onLines.some(({ severity }) => severity === 'serious') || items.some(({ kind }) => kind === 'possible_error'),
      unchecked: isUnfinished || hasGaps,
    },
  }
}

/** The files that were reviewed, or the labels that the Primary gave its branches. */
function subjectOf({ trigger, branches }: Deliberation): string | undefined {
  const names = branches.flatMap(({ share, label }) => share?.paths ?? (trigger === 'tool' ? label : []))
  return [...new Set(names)].slice(0, NAMES_IN_SUBJECT).join(', ') || undefined
}

/** Headless has no card, and the agent's answer need not mention what was found. */
export function printFindings(runtime: Runtime, run: Deliberation): void {
  if (!isHeadless(runtime.ctx)) return
  for (const finding of run.changes?.findings ?? []) console.warn(describeLineFinding(finding))
  const isWorthSaying = run.state === 'done' && (countFindings(run) > 0 || reportOf(run).faults?.unchecked)
  if (run.trigger === 'automatic' && isWorthSaying) for (const line of describeRun(run)) runtime.log(line)
}
