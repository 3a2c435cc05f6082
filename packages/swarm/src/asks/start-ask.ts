import { explain, withDeadline, type Failure } from '@dsh-confer/core/outcome'
import type { Runtime } from '@dsh-confer/core/plugin'
import type { Runs } from '@dsh-confer/core/runs'
import { clip } from '@dsh-confer/core/text'
import { failure, noting, stopped, type Ask, type Ending, type OpenAsk } from './ask.ts'
import { reachTarget } from './reach.ts'

const ANSWER_LIMIT = 100_000
const MADE_PRIVATE: Ending = { ...stopped('swarm-excluded', 'The user has made that session private.'), answer: '' }

interface Start extends Omit<OpenAsk, 'update'> {
  /** The asker's Stop, while it waits. */
  signal?: AbortSignal
  postsBack(): boolean
}

/** Follows one ask to its end, whatever happens to the target, the asker or the plugin. */
export function startAsk(runtime: Runtime, runs: Runs<Ask>, { signal, postsBack, ...asked }: Start) {
  const { ask } = asked
  const sent = Promise.withResolvers<unknown>()

  function update(change: Partial<Ask>): void {
    if (ask.state !== 'running') return
    Object.assign(ask, change)
    if (change.deliveredAt === undefined) return
    // From here on the asker is owed word of the end, even that of a crash. A failure to send is in the tool's result.
    if (ask.detached) ask.delivery = 'due'
    runs.save(ask)
    sent.resolve(ask)
  }

  async function follow(stop: AbortSignal): Promise<Ending> {
    const open = { ...asked, update }
    const outcome = await withDeadline({ timeoutMs: ask.deadline - ask.startedAt, signals: [stop] }, (bounded) =>
      reachTarget(runtime, open, bounded),
    )
    const posting = !postsBack() && { delivery: undefined }
    if (runtime.privacy.isPrivate(ask.targetSessionId)) return { ...MADE_PRIVATE, ...posting }
    const ending = outcome.ok ? outcome.value : cutShort(ask, outcome.failure, signal)
    if (ending.state === 'done') runtime.ledger.score('ask-answered')
    return { ...ending, ...withinLimit(ask.answer, ending), ...posting }
  }

  runtime.ledger.score('ask')
  const ended = runs.start(ask, follow, signal)
  return { ended, sent: Promise.race([sent.promise, ended]) }
}

function cutShort(ask: Ask, why: Failure, askersStop: AbortSignal | undefined): Ending {
  const { en, zh } = explain(why)
  if (why.cause === 'error') return failure('delivery-failed', { en, zh })
  if (why.cause === 'timeout') return failure('timeout', { en: `${en} ${fateOf(ask)}`.trim(), zh })
  if (!askersStop?.aborted) return stopped('withdrawn', 'The question was withdrawn.')
  return stopped('stopped', `Stopped while waiting. ${fateOf(ask)}`.trim())
}

function fateOf({ via, takenAt }: Ask): string {
  if (via === 'copy') return ''
  if (takenAt === undefined) return 'That session had not taken the question, so it was withdrawn.'
  return 'That session is still answering. Its answer will be in its own history, which via "copy" can read.'
}

function withinLimit(answer: string, { note = '', noteZh = '' }: Ending) {
  if (answer.length <= ANSWER_LIMIT) return {}
  const en = `The answer is longer than ${ANSWER_LIMIT} characters, so its middle is left out. ${note}`.trim()
  const zh = `回答超过了 ${ANSWER_LIMIT} 个字符，中间部分已省略。${noteZh}`
  return { answer: clip(answer, ANSWER_LIMIT), partial: true, ...noting({ en, zh }) }
}
