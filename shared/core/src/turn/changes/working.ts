import type { Context } from '@deepseek-ai/cordis'
import type { Session } from '@deepseek-ai/dsh-session'
import { workingDirectoryOf } from '../../host/working-directory.ts'
import { withDeadline } from '../../outcome/deadline.ts'
import { failed, succeeded, type Outcome } from '../../outcome/outcome.ts'
import { baseCommit, commitOf, findRepository } from './repository.ts'
import { makeScratch, removeScratch } from './scratch.ts'
import type { Changes } from './types.ts'
import { fileToolChanges } from './watch.ts'
import { WorkTree } from './work-tree.ts'

const TIMEOUT_MS = 60_000

export interface Comparison {
  /** Compares with the commit where HEAD parted from this one, and not with HEAD. */
  ref?: string
  signal?: AbortSignal
}

/** A session's uncommitted work, new files included. Outside git, what its file tools have written. */
export async function workingChanges(
  ctx: Context,
  session: Session,
  comparison: Comparison = {},
): Promise<Outcome<Changes>> {
  const cwd = workingDirectoryOf(ctx, session)
  const inGit = await gitChanges(cwd, comparison)
  if (inGit) return inGit
  if (comparison.ref === undefined) return fileToolChanges(session, cwd)
  return failed('unavailable', {
    en: `"${comparison.ref}" names nothing here: this is no git repository, or git is not installed.`,
    zh: `这里无法解析“${comparison.ref}”：当前目录不是 git 仓库，或未安装 git。`,
  })
}

/** Nothing outside git. */
export async function gitChanges(
  cwd: string,
  { ref, signal: stop }: Comparison = {},
): Promise<Outcome<Changes> | undefined> {
  let scratch: string | undefined
  const outcome = await withDeadline({ timeoutMs: TIMEOUT_MS, signals: [stop] }, async (signal) => {
    const repository = await findRepository(cwd, signal)
    if (!repository) return undefined
    const base = await baseCommit(repository, ref, signal)
    if (!base.ok) return base
    scratch = await makeScratch()
    const workTree = await WorkTree.open(repository, scratch, signal)
    const [before, after] = await Promise.all([workTree.committed(base.value, signal), workTree.snapshot(signal)])
    return succeeded<Changes>({ source: 'git', cwd, files: await workTree.changes(before, after, signal) })
  })
  if (scratch) await removeScratch(scratch)
  return outcome.ok ? outcome.value : outcome
}

/** Whether a word is a branch, a tag or a commit of the session's repository. */
export async function namesCommit(ctx: Context, session: Session, word: string): Promise<boolean> {
  const found = await withDeadline({ timeoutMs: TIMEOUT_MS }, async (signal) => {
    const repository = await findRepository(workingDirectoryOf(ctx, session), signal)
    return repository && commitOf(repository, word, signal)
  })
  return found.ok && found.value !== undefined
}
