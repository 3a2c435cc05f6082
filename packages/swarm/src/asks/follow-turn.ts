import type { Context } from '@deepseek-ai/cordis'
import { providerFailure } from '@dsh-confer/core/calls'
import { isFromHuman, textOf } from '@dsh-confer/core/host'
import type { Agent, MessageId, SessionEvent, TurnEndReason } from '@dsh-confer/core/host'
import { explain } from '@dsh-confer/core/outcome'
import { splitThinking } from '@dsh-confer/core/text'
import type { Localized } from '@dsh-confer/core/wire'
import { failure, noting, stopped, type Ending } from './ask.ts'
import { NOTES } from './notes.ts'

const STOPPED = stopped('stopped', 'That session was stopped before it finished answering.')
const NEVER_TAKEN = stopped('stopped', 'That session stopped before it took the question.')
const REMOVED = stopped('withdrawn', "The question was removed from that session's queue.")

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
  let note: Localized | undefined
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
      const text = splitThinking(textOf(content)).answer.trim()
      answered = text !== '' && !content.some((block) => block.type === 'tool-call')
      if (text === '') return
      said.push(text)
      onText(said.join('\n\n'), id)
    } else if (event.type === 'user/message' && isFromHuman(event.data)) {
      // What follows a finished answer is a reply to the human.
      if (answered) end({ state: 'done', ...noting(note) })
      else note = NOTES.joined
    } else if (event.type === 'turn/end') {
      end({ ...noting(note), ...endingOf(event.data.reason, said.length > 0) })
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
      if (isIn(target.inbox.nextTurn)) note = NOTES.edited
      else if (taken || isIn(target.inbox.nextStep)) note = NOTES.steered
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
  return failure('delivery-failed', NOTES.turnAheadFailed)
}

function endingOf(reason: TurnEndReason, hasText: boolean): Ending {
  switch (reason.kind) {
    case 'completed':
      return hasText ? { state: 'done' } : failure('no-answer', NOTES.saidNothing)
    case 'max-tokens':
      if (!hasText) return failure('no-answer', NOTES.onlyThought)
      return { state: 'done', partial: true, ...noting(NOTES.outOfTokens) }
    case 'error': {
      const { en, zh } = explain(providerFailure(reason.error))
      return failure('no-answer', { en: `Its turn failed. ${en}`, zh: `对方的这一轮失败了。${zh}` })
    }
    case 'blocked':
      return failure('delivery-rejected', NOTES.blocked)
    default:
      return STOPPED
  }
}
