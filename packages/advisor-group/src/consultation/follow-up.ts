import { maskSecrets } from '@dsh-confer/core/text'
import { fit } from '../attachments/fit.ts'
import { refresh } from '../attachments/refresh.ts'
import { readableRuns } from '../memory/privacy.ts'
import type { Plugin } from '../plugin.ts'
import type { AdvisorRun, Attachment } from '../wire.ts'
import { attachmentsFor, blankRun, refuseUnseen, type Caller, type Request } from './request.ts'
import { chooseSeats } from './seats.ts'
import { skip, type Skip } from './skip.ts'

/** Follow-ups cost no quota, so something else has to bound them. */
const ROUND_LIMIT = 20

/** One more round of a consultation, or without a question its unfinished run. */
export async function continued(plugin: Plugin, ask: Request, caller: Caller): Promise<AdvisorRun | Skip> {
  const run = blankRun(ask, caller)
  const runs = readableRuns(plugin, run.sessionId, ask.sessionId?.trim() ?? '')
  const latest = runs.at(-1)
  if (!latest) return skip('session-not-found')
  if (latest.state === 'running') return skip('session-running')

  const question = maskSecrets(ask.followUp?.trim() ?? '')
  if (!question) {
    if (latest.state === 'done') return skip('missing-follow-up')
    return { ...latest, calls: [...latest.calls, ...run.calls] }
  }
  const round = Math.max(latest.firstRound, ...latest.messages.map((message) => message.round)) + 1
  if (round > ROUND_LIMIT) return skip('max-rounds-reached', `A consultation has at most ${ROUND_LIMIT} rounds.`)
  const config = plugin.settings.get()
  const seating = ask.advisorIds?.length ? chooseSeats(config, ask.advisorIds) : latest
  if ('reason' in seating) return seating
  const added = await attachmentsFor(plugin, ask, caller)
  const { agent, signal } = caller
  const sent = latest.attachments ?? []
  // In another workspace the same names are other files.
  const isHere = runs[0]?.workspace === agent.session.header.cwd
  const earlier = isHere ? await refresh(plugin.runtime, agent, sent, signal) : sent
  return (
    refuseUnseen(ask, added) ?? {
      ...run,
      consultationId: latest.consultationId,
      question,
      attachments: withEarlier(added, earlier, config.discussion.maxAttachedChars),
      style: ask.style ?? latest.style,
      seats: seating.seats,
      unseated: seating.unseated,
      firstRound: round,
      lastRound: round,
      autoDeepen: false,
      stopWhenAgreed: false,
    }
  )
}

/** New files get their room first, and replace their earlier versions. The others keep their place in the prompt. */
function withEarlier(added: Attachment[], earlier: Attachment[], room: number): Attachment[] {
  const isReplaced = ({ kind, name }: Attachment) =>
    added.some((file) => file.kind === kind && (kind === 'diff' || file.name === name))
  const fitted = fit(added, room)
  const left = room - fitted.reduce((sum, { text }) => sum + text.length, 0)
  return [
    ...fit(
      earlier.filter((file) => !isReplaced(file)),
      left,
    ),
    ...fitted,
  ]
}
