import { isFromHuman, textOf, type Message, type SessionEvent } from '@dsh-confer/core/host'
import { plainForm } from '@dsh-confer/core/text'
import { requestOf } from '@dsh-confer/core/turn'

/** Not part of an address, a path or a package name. */
const MENTION = /[@＠](?:顾问群|顧問群)|(?<![\w/.-])[@＠]advisors(?![\w/-]|\.\w)/gi
const CODE = /```[\s\S]*?(?:```|$)|`[^`\n]*`/g
const REPEATS = 3

export function mentionsAdvisors(text: string): boolean {
  return text.replace(CODE, '').search(MENTION) >= 0
}

export function withoutMention(text: string): string {
  return text.replace(MENTION, '').trim()
}

/** Whether the human's last three messages ask the same thing. `incoming` has not been logged yet. */
export function isRepeated(events: readonly SessionEvent[], incoming: readonly Message[] = []): boolean {
  const asked = incoming.filter(isFromHuman).map(gist)
  let firstAt = events.length
  while (asked.length < REPEATS && firstAt-- > 0) {
    const event = events[firstAt]
    if (event?.type !== 'user/message' || !isFromHuman(event.data)) continue
    asked.push(gist(event.data))
    if (asked.at(-1) !== asked[0]) return false
  }
  if (asked.length < REPEATS || !asked[0] || new Set(asked).size > 1) return false
  // "Continue", said three times, stands for an earlier request and repeats no question.
  return normalised(requestOf(events.slice(0, firstAt + 1))?.text ?? '') === asked[0]
}

const gist = (message: Message) => normalised(textOf(message.content))

function normalised(text: string): string {
  return plainForm(text)
    .toLowerCase()
    .replaceAll(/[\s?!.,。、]/g, '')
}
