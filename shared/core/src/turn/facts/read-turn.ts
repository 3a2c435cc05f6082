import type { Context } from '@deepseek-ai/cordis'
import type { Session } from '@deepseek-ai/dsh-session'
import { eventsOf } from '../../host/log.ts'
import { workingDirectoryOf } from '../../host/working-directory.ts'
import { withDeadline } from '../../outcome/deadline.ts'
import type { CallPosition } from '../changes/types.ts'
import { turnChanges } from '../changes/watch.ts'
import type { OwnCommand } from '../checks/types.ts'
import { editOfDiff } from '../edits/edit.ts'
import { latestTurnNumber, withoutEmptyTurns } from '../steps.ts'
import { recordOf, type WorkRecord } from './record.ts'
import { summaryOf } from './summary.ts'
import type { Facts } from './types.ts'
import { correctByDiffs } from './with-diffs.ts'

/** An answer may be waiting. Past this, the calls' own account has to do. */
const GIT_TIMEOUT_MS = 5000

export interface TurnReading extends WorkRecord {
  facts: Facts
}

/** The checks and changes of the open Turn, or else of the last. It only reads: it runs no check. */
export async function readTurn(ctx: Context, session: Session, commands?: readonly OwnCommand[]): Promise<TurnReading> {
  const events = withoutEmptyTurns(eventsOf(session))
  const turn = latestTurnNumber(events)
  const record = await recordOf(events, { cwd: workingDirectoryOf(ctx, session), commands })

  const signals = [AbortSignal.timeout(GIT_TIMEOUT_MS)]
  async function diffSince(after?: CallPosition) {
    const waited = await withDeadline({ timeoutMs: GIT_TIMEOUT_MS, signals }, () =>
      turnChanges(session, { turn, after }),
    )
    const changes = waited.ok && waited.value.ok ? waited.value.value : undefined
    return changes?.source === 'git'
      ? changes.files.filter(({ kind }) => kind !== 'generated').map(editOfDiff)
      : undefined
  }
  await correctByDiffs(record.entries, diffSince)
  const own = record.entries.filter(({ call }) => call.turn === turn)
  return { ...record, facts: summaryOf(own, own.length > 0 ? await diffSince() : undefined) }
}
