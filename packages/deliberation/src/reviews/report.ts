import type { RunReport } from '@dsh-confer/core/runs'
import type { Deliberation } from '../wire.ts'

export function reportOf({ branches }: Deliberation): RunReport {
  const findings = branches.flatMap(({ packet }) => packet?.items ?? [])
  return {
    findings: findings.map(({ content, kind }) => ({ text: content, severity: kind })),
    faults: {
      findings: findings.some(({ kind }) => kind === 'possible_error'),
      unchecked: branches.some(({ stopReason }) => stopReason !== 'completed'),
    },
  }
}
