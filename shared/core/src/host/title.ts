import type { Context } from '@deepseek-ai/cordis'
import type { Session } from '@deepseek-ai/dsh-session'
import { optionalService } from './services.ts'

interface Titles {
  get(session: Session): unknown
  rename(session: Session, title: string): unknown
}

/** The host names a session after its first message, and a command is none. `words` must be the user's own. */
export function nameIfUntitled(ctx: Context, session: Session, words: string): void {
  const titles = optionalService<Titles>(ctx, 'sessionTitle')
  if (titles && /[\p{L}\p{N}]/u.test(words) && !titles.get(session)) titles.rename(session, words)
}
