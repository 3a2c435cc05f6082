import type { Context } from '@deepseek-ai/cordis'
import type { Session } from '@deepseek-ai/dsh-session'
import { optionalService } from './services.ts'

/** On DSH 0.2 a session can leave the directory that it started in. */
export function workingDirectoryOf(ctx: Context, session: Session): string {
  const current = optionalService<{ get(session: Session): string }>(ctx, 'workingDirectory')?.get(session)
  return current ?? session.header.cwd ?? process.cwd()
}
