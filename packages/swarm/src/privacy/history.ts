import { isFromHuman, markOf, type Message } from '@dsh-confer/core/host'
import { isPrivateQuestion, peerMarkOf } from '../authority/peer-mark.ts'

/** A history without each private session's question and all that followed it, up to the next request. */
export function withoutPrivateExchanges(history: readonly Message[], isPrivate: (id: string) => boolean): Message[] {
  let hiding = false
  return history.filter((message) => {
    if (isFromHuman(message) || peerMarkOf(message)) hiding = isPrivateQuestion(markOf(message), isPrivate)
    return !hiding
  })
}
