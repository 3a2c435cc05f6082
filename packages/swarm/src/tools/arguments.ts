import { isSubagent } from '@dsh-confer/core/host'
import type { AskRequest } from '../asks/dispatcher.ts'
import { WAIT_MS } from '../config.ts'
import type { Plugin } from '../plugin.ts'
import { refusal } from '../sessions/refusal.ts'
import type { Survey } from '../sessions/roster.ts'
import type { Refusal, Via } from '../wire.ts'
import type { Call } from './define.ts'

const CONTENT_BYTES = 32_000
const NAME_CHARACTERS = 1000

interface AskArguments {
  question: string
  context?: string
  questionEn?: string
  via?: Via
  detach?: boolean
  waitMs?: number
}

/** Checks what both asking tools take, and fills in the defaults. */
export function readRequest(
  { settings, roster }: Plugin,
  args: AskArguments,
  { agent, callId, signal }: Call,
): Omit<AskRequest, 'targets' | 'mode'> | Refusal {
  const config = settings.get()
  const { question, context = '', questionEn = '', via = config.defaultVia, waitMs = config.defaultWaitMs } = args
  const detach = args.detach ?? config.defaultMode === 'detach'

  // Its parent may be waiting on it unseen, and may have been held or near the hop limit when it started it.
  if (isSubagent(agent.session.header)) {
    return refusal('subagent-caller', 'A subagent cannot ask other sessions. Report the question to your parent.')
  }
  if (question.trim() === '') return refusal('invalid-argument', 'question is empty.')
  if (!detach && (waitMs < WAIT_MS.min || waitMs > WAIT_MS.max)) {
    return refusal('invalid-argument', `waitMs must be from ${WAIT_MS.min} to ${WAIT_MS.max}. For longer, detach.`)
  }
  for (const [subject, text] of Object.entries({
    'The question and context are': question + context,
    'questionEn is': questionEn,
  })) {
    const bytes = Buffer.byteLength(text)
    if (bytes <= CONTENT_BYTES) continue
    const message = `${subject} ${bytes} bytes, and the limit is ${CONTENT_BYTES}. Nothing was sent.`
    return refusal('content-too-large', message)
  }
  const askerName = roster.nameOf(agent.session)
  return { asker: agent, askerName, callId, signal, question, context, via, mayUseCopy: !args.via, detach, waitMs }
}

/** The sessions among which `names` will be looked for. */
export async function surveyFor({ roster }: Plugin, names: string[], signal: AbortSignal): Promise<Survey | Refusal> {
  if (names.some((name) => name.length > NAME_CHARACTERS)) {
    return refusal('invalid-argument', `A target or a query may have ${NAME_CHARACTERS} characters.`)
  }
  const survey = await roster.survey({ signal, wanted: names.map((name) => name.trim()) })
  if (survey.ok) return survey.value
  const { cause, message } = survey.failure
  return refusal(cause === 'stopped' ? cause : 'service-missing', `The sessions could not be listed. ${message}`)
}

export function detachedNote({ settings }: Plugin): string {
  return settings.get().deliverBack
    ? 'The answer will be posted to this session. Do not wait or poll for it.'
    : 'Read the answer later with ask_result.'
}
