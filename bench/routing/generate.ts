import { setImmediate } from 'node:timers/promises'
import type { SessionContent } from '../../packages/swarm/src/routing/index.ts'
import { seededRandom } from '../random.ts'

export type Language = 'en' | 'zh'

const VOCABULARY = 30_000
const MESSAGES = 30
const WORDS_PER_MESSAGE = 80
const TOPIC_WORDS = 60
/** Every hundredth session is this many times longer. */
const LONG_SESSION_FACTOR = 40
const SYLLABLES = [...'bdfgklmnprtvz'].flatMap((consonant) => [...'aiou'].map((vowel) => consonant + vowel))

/** Zipf's law: rank r is drawn in proportion to 1/r, as the words and characters of real text are. */
function zipf(random: () => number, size: number): number {
  return Math.floor(size ** random())
}

function spell(rank: number, language: Language): string {
  if (language === 'zh') {
    const random = seededRandom(Math.imul(rank, rank + 7))
    return String.fromCodePoint(0x4e00 + zipf(random, 3000), 0x4e00 + zipf(random, 3000))
  }
  const syllable = SYLLABLES[rank % SYLLABLES.length] ?? ''
  return rank === 0 ? syllable : syllable + spell(Math.floor(rank / SYLLABLES.length), language)
}

/** Made-up text, the same on every run. A fifth of a session's words come from a topic of its own. */
export function textGenerator(language: Language) {
  const words = Array.from({ length: VOCABULARY }, (_, rank) => spell(rank, language))
  const separator = language === 'zh' ? '' : ' '

  function writer(session: number, seed: number) {
    const random = seededRandom(seed)
    const topicStart = Math.floor(seededRandom(session)() * (VOCABULARY - TOPIC_WORDS))
    const word = () => words[random() < 0.2 ? topicStart + zipf(random, TOPIC_WORDS) : zipf(random, VOCABULARY)]
    return (length: number) => Array.from({ length }, word).join(separator)
  }

  const heading = (session: number) => ({ title: writer(session, -session)(6), cwd: `/projects/p${session % 40}` })
  return {
    heading,
    async session(session: number): Promise<SessionContent> {
      const write = writer(session, session)
      const messages: string[] = []
      for (let batches = session % 100 === 99 ? LONG_SESSION_FACTOR : 1; batches > 0; batches--) {
        // Making up the text must not count as a block of the main thread.
        await setImmediate()
        messages.push(...Array.from({ length: MESSAGES }, () => write(WORDS_PER_MESSAGE)))
      }
      return { ...heading(session), messages: messages.map((text) => ({ origin: 'conversation', text })) }
    },
    /** From 5 to 24 words. */
    question: (session: number, seed: number) => writer(session, 1e6 + seed)(5 + (seed % 20)),
  }
}
