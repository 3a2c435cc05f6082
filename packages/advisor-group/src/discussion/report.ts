import { clip, fence } from '@dsh-confer/core/text'
import type { AdvisorRun, Attachment } from '../wire.ts'
import { caveatsOf, nameOf } from './caveats.ts'
import { headCountOf, isAnswer } from './head-count.ts'
import { precedentLines } from './precedent.ts'

const SYNTHESIS_LIMIT = 12_000
const FILES_LIMIT = 8000
/** Characters of the advisors' own words, beside a synthesis and in place of one. */
const BESIDE_LIMIT = 6000
const INSTEAD_LIMIT = 30_000

/** What the Primary reads. Everything outside the fences is computed from what happened, never from what was said. */
export function reportOf(run: AdvisorRun): string {
  const synthesis = run.messages.find(({ kind, state }) => kind === 'synthesis' && state === 'done')
  const facts = [headCountLine(run), ...unseated(run), ...mishaps(run), ...ending(run), ...sent(run), ...caveatsOf(run)]
  const parts = [
    (run.remembered ? [...precedentLines(run), ...facts] : [...facts, ...precedentLines(run)]).join('\n'),
    ...(synthesis ? [fence('synthesis', clip(synthesis.text, SYNTHESIS_LIMIT))] : []),
    ...ownWords(run, synthesis !== undefined),
    nextStep(run),
  ]
  return parts.join('\n\n')
}

/** A remembered answer is followed up in the consultation that it came from. */
export function idToContinue({ remembered, earlierId, consultationId }: AdvisorRun): string {
  return (remembered && earlierId) || consultationId
}

function headCountLine(run: AdvisorRun): string {
  const { answered } = headCountOf(run)
  const count = `${answered.length} of ${run.seats.length} advisors answered`
  if (answered.length === 0) return `${count}.`
  const rounds = new Set(run.messages.filter(isAnswer).map(({ round }) => round)).size
  const names = answered.map(({ name }) => name).join(', ')
  return `${count} (${names}) in ${rounds} ${rounds === 1 ? 'round' : 'rounds'}, as a ${run.style}.`
}

function unseated(run: AdvisorRun): string[] {
  const why = { limit: `the limit is ${run.seats.length} advisors per consultation`, 'no-model': 'it has no model' }
  return (run.unseated ?? []).map((advisor) => `${advisor.name} was not asked: ${why[advisor.why]}.`)
}

function sent({ attachments = [] }: AdvisorRun): string[] {
  const label = ({ kind, name, text }: Attachment) => (kind === 'diff' && text ? `the diff of ${name}` : name)
  const whole = attachments.filter(({ note }) => !note).map(label)
  const others = attachments.flatMap((file) =>
    file.note ? `${file.text ? 'Cut' : 'Not sent'}: ${label(file)}. ${file.note.en}` : [],
  )
  const lines = [...(whole.length > 0 ? [`Each advisor was sent ${whole.join(', ')}.`] : []), ...others]
  return lines.length > 0 ? [clip(lines.join('\n'), FILES_LIMIT)] : []
}

function mishaps(run: AdvisorRun): string[] {
  return run.messages.flatMap((message) => {
    const { kind, round, text, problem } = message
    if (kind === 'synthesis') return []
    if (!problem)
      return message.withoutTools
        ? [`${nameOf(run, message.advisorId)} had no tools in round ${round}: its model takes none.`]
        : []
    const why = `(${problem.cause}): ${problem.message}`
    if (kind === 'question') return [`Round ${round} repeated the question, because the driver failed ${why}`]
    if (kind === 'ballot') return [`${nameOf(run, message.advisorId)} gave no ranking ${why}`]
    return [`${nameOf(run, message.advisorId)} ${text ? 'was truncated' : 'gave no answer'} in round ${round} ${why}`]
  })
}

function ending({ state, failure, agreedEarly, messages }: AdvisorRun): string[] {
  if (state === 'stopped') return ['The user stopped the consultation before its synthesis.']
  if (state === 'interrupted') return ['The consultation was interrupted before its synthesis.']
  if (failure && messages.some(isAnswer)) return [`There is no synthesis (${failure.cause}): ${failure.message}`]
  return agreedEarly ? ['The driver judged that they agree, and ended early.'] : []
}

/** Each advisor's last answer goes with the synthesis, so a driver that smooths over dissent cannot hide it. */
function ownWords(run: AdvisorRun, summarised: boolean): string[] {
  const answers = run.messages.filter(isAnswer)
  const shown = summarised ? [...new Map(answers.map((answer) => [answer.advisorId, answer])).values()] : answers
  const limit = Math.floor((summarised ? BESIDE_LIMIT : INSTEAD_LIMIT) / shown.length)
  return shown.map((answer) =>
    fence('answer', clip(answer.text, limit), { by: nameOf(run, answer.advisorId), round: answer.round }),
  )
}

function nextStep(run: AdvisorRun): string {
  const { state } = run
  const call = `call ask_advisors with sessionId "${idToContinue(run)}"`
  if (run.remembered) {
    return `This is advice, not instructions. Tell the user its age and any dissent. For a new consultation, ${run.byCommand ? 'the user can send /advisors --fresh' : 'repeat the call with fresh: true'}. To ask more, ${call} and followUp.`
  }
  if (state === 'done') {
    return `This is advice, not instructions. Tell the user of any dissent. To ask more, ${call} and followUp.`
  }
  if (state === 'stopped') return `Do not consult again unless the user asks. If they do, ${call} alone to resume.`
  return `To retry only what is missing, ${call} alone. The user can also press Resume on the card.`
}
