import { maskSecrets } from '@dsh-confer/core/text'
import { splitPassages } from './passages.ts'
import { MAX_PASSAGES } from './rows.ts'
import type { IndexedSession, Passage, ProseOrigin, SessionContent, WorkOrigin } from './types.ts'
import { workOf } from './work/calls.ts'

/** Its title, directory and duty arrive masked. The rest is masked here, off the host's thread. */
export type SessionDocument = IndexedSession & Pick<SessionContent, 'messages' | 'calls'>

/** What a session said and what it did. The first passage of prose is its heading, which is searched but not quoted. */
export function passagesOf(document: SessionDocument): { prose: Passage<ProseOrigin>[]; work: Passage<WorkOrigin>[] } {
  const { title = '', cwd = '', duty = '', messages, calls = [] } = document
  const masked = messages.map(({ origin, text }) => ({ origin, text: maskSecrets(text) }))
  const prose: Passage<ProseOrigin>[] = [
    // The host makes a title from the first message, so it is worth no more than that message.
    { origin: messages[0]?.origin ?? 'conversation', text: `${title} ${cwd}` },
    ...splitPassages([{ origin: 'conversation', text: duty }]),
    ...splitPassages(masked),
  ]
  return { prose: withinLimit(prose), work: withinLimit(workOf(calls)) }
}

/** Keeps the opening, which says what a session is for, and the end, which is what it still remembers. */
function withinLimit<T>(passages: T[]): T[] {
  return passages.toSpliced(MAX_PASSAGES / 4, Math.max(0, passages.length - MAX_PASSAGES))
}
