import { checkReceipts, readPacket, type QuoteSource } from '@dsh-confer/core/findings'
import { explain } from '@dsh-confer/core/outcome'
import type { Localized } from '@dsh-confer/core/wire'
import { reviewReminder } from '../changes/prompt.ts'
import { readClaims } from '../changes/read-claims.ts'
import type { Branch, StopReason } from '../wire.ts'
import type { BranchSpec } from './plan.ts'
import { reminderText } from './prompt.ts'

export interface BranchEnding extends Pick<Branch, 'packet' | 'share' | 'diagnostic'> {
  stopReason: StopReason
  why?: Localized
  /** For each finding, whether its quote was found. */
  receipts?: boolean[]
}

/** What to tell a child whose reply cannot be read. Nothing if it can. */
export function reminderFor({ role, share }: BranchSpec, reply: string): string | undefined {
  if (share) {
    const claims = readClaims(reply)
    return claims.ok ? undefined : reviewReminder(claims.failure.message)
  }
  const reading = readPacket(reply, role)
  return reading.kind === 'packet' ? undefined : reminderText(role, reading.problem)
}

/** Reads a child's last reply, and looks for its quotes. */
export async function endingOf(
  { role, share }: BranchSpec,
  reply: string,
  sources: QuoteSource[],
): Promise<BranchEnding> {
  if (share) {
    const claims = readClaims(reply)
    if (!claims.ok) return { stopReason: 'invalid-structured-result', why: explain(claims.failure) }
    const receipts = (await share.take(claims.value)).map(({ foundIn }) => foundIn !== undefined)
    return { stopReason: 'completed', share: { paths: share.paths, findings: receipts.length }, receipts }
  }
  const reading = readPacket(reply, role)
  if (reading.kind !== 'packet') {
    return {
      stopReason: `${reading.kind}-structured-result`,
      diagnostic: reading.problem,
      why: explain(reading.failure),
    }
  }
  const packet = checkReceipts(reading.packet, sources)
  return { stopReason: 'completed', packet, receipts: packet.items?.map(({ evidence }) => evidence?.found === true) }
}
