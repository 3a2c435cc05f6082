import type { Context } from '@deepseek-ai/cordis'
import { isFromHuman, textOf } from '@dsh-confer/core/host'
import type { Agent, MessageId, SessionEvent, TurnEndReason } from '@dsh-confer/core/host'
import { clip, maskSecrets } from '@dsh-confer/core/text'
import { failure, stopped, type Ending } from './ask.ts'

const ERROR_LIMIT = 500
const STOPPED = stopped('stopped', 'That session was stopped before it finished answering.')
const NEVER_TAKEN = stopped('stopped', 'That session stopped before it took the question.')
const REMOVED = stopped('withdrawn', "The question was removed from that session's queue.")
const JOINED = 'Its own user also wrote during that turn, so the answer may cover more than the question.'
const EDITED = 'Its own user edited the question while it was queued.'
const STEERED = 'Its own user moved the question into a running turn, so the answer may cover more than the question.'

export interface TurnWatch {
  target: Agent
  messageId: MessageId
  signal: AbortSignal
  onTaken(): void
  /** All that the Turn has said so far. */
  onText(text: string, messageId: string): void
}

/**
 * Follows the one Turn that takes a message. Call it before sending. When it ends early, or `signal` fires, a message
 * that is still queued is withdrawn; a Turn that has begun is left to finish.
 */
export function followTurn(ctx: Context, { target, messageId, signal, onTaken, onText }: TurnWatch): Promise<Ending> {
  const { promise, resolve } = Promise.withResolvers<Ending>()
  const said: string[] = []
  let taken = false
  let answered = false
  let note: string | undefined
  let untaken = NEVER_TAKEN

  function end(ending: Ending): void {
    resolve(ending)
    for (const stop of listeners) stop()
    signal.removeEventListener('abort', giveUp)
    try {
      if (!taken) target.inbox.remove(messageId)
    } catch {
      // A session that is closing takes no more events, and its queue goes with it.
    }
  }

  function read(event: SessionEvent): void {
    if (event.type === 'assistant/message') {
      const { content, id } = event.data.message
      const text = textOf(content).trim()
      answered = text !== '' && !content.some((block) => block.type === 'tool-call')
      if (text === '') return
      said.push(text)
      onText(said.join('\n\n'), id)
    } else if (event.type === 'user/message' && isFromHuman(event.data)) {
      // What follows a finished answer is a reply to the human.
      if (answered) end({ state: 'done', note })
      else note = JOINED
    } else if (event.type === 'turn/end') {
      end({ note, ...endingOf(event.data.reason, said.length > 0) })
    } else if (event.type === 'turn/start') {
      // After Stop the host can fail to log the end of a Turn.
      end(STOPPED)
    }
  }

  function readTurnAhead(event: SessionEvent): void {
    if (event.type === 'turn/end') untaken = endingBehind(event.data.reason)
  }

  function onIdle(): void {
    if (taken) return end(STOPPED)
    // Stop, or a failed Turn, keeps the queue but runs no more of it.
    // A wake that is already due comes before this check.
    queueMicrotask(() => target.status === 'idle' && !taken && end(untaken))
  }

  /** Edit and Steer also discard the message, and put it back at once. */
  function onDiscarded(): void {
    queueMicrotask(() => {
      const isIn = (queue: readonly { id: MessageId }[]) => queue.some(({ id }) => id === messageId)
      if (isIn(target.inbox.nextTurn)) note = EDITED
      else if (taken || isIn(target.inbox.nextStep)) note = STEERED
      else end(REMOVED)
    })
  }

  const giveUp = () => end(STOPPED)
  const listeners = [
    ctx.on('agent/inbox/claimed', ({ message }) => {
      if (message.id !== messageId) return
      taken = true
      onTaken()
    }),
    ctx.on('agent/inbox/discarded', ({ message }) => void (message.id === messageId && onDiscarded())),
    ctx.on(
      'session/event',
      (session, event) => void (session === target.session && (taken ? read : readTurnAhead)(event)),
    ),
    ctx.on('agent/status', ({ agent, status }) => void (agent === target && status === 'idle' && onIdle())),
    ctx.on('agent/disposed', ({ agent }) => void (agent === target && end(taken ? STOPPED : NEVER_TAKEN))),
  ]
  signal.addEventListener('abort', giveUp)
  return promise
}

/** Nobody chose a failure, so unlike Stop it is an error. */
function endingBehind({ kind }: TurnEndReason): Ending {
  if (kind !== 'error' && kind !== 'blocked') return NEVER_TAKEN
  return failure('delivery-failed', 'The turn ahead of the question failed, so that session never took it. Ask again.')
}

function endingOf(reason: TurnEndReason, hasText: boolean): Ending {
  switch (reason.kind) {
    case 'completed':
      return hasText ? { state: 'done' } : failure('no-answer', 'That session ended its turn without saying anything.')
    case 'max-tokens':
      if (!hasText) return failure('no-answer', 'Its model ran out of output tokens before it wrote an answer.')
      return { state: 'done', partial: true, note: 'Its model ran out of output tokens, so the answer is cut short.' }
    case 'error':
      return failure('no-answer', `Its turn failed: ${clip(maskSecrets(reason.error.message), ERROR_LIMIT)}`)
    case 'blocked':
      return failure('delivery-rejected', 'A policy in that session blocked the turn.')
    default:
      return STOPPED
  }
}
