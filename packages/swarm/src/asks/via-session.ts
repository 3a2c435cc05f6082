import type { Context } from '@deepseek-ai/cordis'
import { maskFor } from '@dsh-confer/core/calls'
import { currentRoute, eventsOf, injectedMessage, sandboxOf, type Agent } from '@dsh-confer/core/host'
import { messageOf, quoting } from '@dsh-confer/core/outcome'
import { firstLine } from '@dsh-confer/core/text'
import { marksOfLatestTurn, PLUGIN, type PeerMark } from '../authority/peer-mark.ts'
import { allowsMore } from '../authority/sandbox.ts'
import { failure, type Ending, type OpenAsk } from './ask.ts'
import { followTurn } from './follow-turn.ts'
import { questionForSession, rowSummary } from './wording.ts'

/** Queues the question as a Turn of its own in the target. */
export async function askTheSession(ctx: Context, target: Agent, open: OpenAsk, signal: AbortSignal): Promise<Ending> {
  const { ask, update } = open
  const passedOn = marksOfLatestTurn(eventsOf(open.asker.session)).flatMap(({ askers = [] }) => askers)
  const sandbox = sandboxOf(ctx, target.session)
  const readOnly = ask.sandboxes.some((sender) => allowsMore(sandbox, sender))
  const mask = maskFor(currentRoute(target.session)?.provider, currentRoute(open.asker.session)?.provider)
  const asked = { from: mask(ask.askerName), question: mask(open.question), context: mask(open.context) }
  const message = injectedMessage(target.session.header, {
    plugin: PLUGIN,
    form: 'notice',
    summary: rowSummary(asked.from, asked.question),
    text: questionForSession(asked, readOnly),
    request: [asked.context, asked.question].filter(Boolean).join('\n\n'),
    data: {
      kind: 'question',
      askIds: [ask.id],
      hop: ask.hop,
      askers: [ask.sessionId, ...passedOn],
      sandboxes: ask.sandboxes,
      senders: [{ name: asked.from, line: firstLine(asked.question) }],
    } satisfies PeerMark,
  })

  const unsent = new AbortController()
  const ending = followTurn(ctx, {
    target,
    messageId: message.id,
    signal: AbortSignal.any([signal, unsent.signal]),
    onTaken: () => update({ takenAt: Date.now() }),
    onText: (text, answerMessageId) => update({ answer: mask(text), answerMessageId }),
  })
  try {
    const deliveredAt = Date.now()
    target.followup(message)
    update({ deliveredAt, readOnly, sandboxes: [...ask.sandboxes, sandbox] })
  } catch (error) {
    unsent.abort()
    return failure(
      'delivery-rejected',
      quoting({ en: 'That session did not accept the question.', zh: '该会话没有接受问题。' }, messageOf(error)),
    )
  }
  return ending
}
