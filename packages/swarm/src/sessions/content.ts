import { isConferTool, titleOf, type SessionLog } from '@dsh-confer/core/host'
import { stepsNewestFirst, type Input, type Step, type ToolCall } from '@dsh-confer/core/turn'
import { askersOf, isPrivateQuestion, PLUGIN } from '../authority/peer-mark.ts'
import type { Passage, ProseOrigin, SessionContent } from '../routing/index.ts'

const ASKS_SESSIONS = /^(?:ask_sessions?|ask_result|list_sessions)$/
/** What these return is other sessions' text, which must leave the index with them. */
const SHOWS_OTHER_SESSIONS = /^(?:ask_sessions?|ask_result|list_sessions|session_\w+)$/

/** Sessions outlive a plugin, so its tools are known by their usual names too. */
function givesOpinion(name: string): boolean {
  return /^(?:deliberate|ask_advisors)$/.test(name) || (isConferTool(name) && !ASKS_SESSIONS.test(name))
}

/** What a session said and did, without the Turns in which it answered a private session. */
export function contentOf({ header, events }: SessionLog, isPrivate: (id: string) => boolean): SessionContent {
  const byTurn = Map.groupBy([...stepsNewestFirst(events)].toReversed(), ({ turn }) => turn)
  const turns = [...byTurn.values()].filter(
    (steps) => !inputsOf(steps).some(({ mark }) => isPrivateQuestion(mark, isPrivate)),
  )
  const steps = turns.flat()
  return {
    title: titleOf(events),
    cwd: header.cwd,
    messages: turns.flatMap(messagesOf).filter(({ text }) => text !== ''),
    calls: steps
      .flatMap(callsOf)
      .filter(({ name }) => !SHOWS_OTHER_SESSIONS.test(name) && !givesOpinion(name))
      .flatMap(({ name, arguments: args, result }) =>
        result ? [{ name, arguments: args, output: result.text, isError: result.isError }] : [],
      ),
    askers: [...new Set(inputsOf(steps).flatMap(({ mark }) => askersOf(mark)))],
  }
}

const inputsOf = (steps: readonly Step[]) => steps.flatMap(({ inputs }) => inputs)
const callsOf = ({ calls }: Step): ToolCall[] => calls.flatMap((call) => call.nested ?? call)

/** A peer's question is left out: to have been asked something is not to know it. */
function messagesOf(turn: readonly Step[]): Passage<ProseOrigin>[] {
  const isPostedAnswer = ({ mark }: Input) => mark?.plugin === PLUGIN && mark.data?.kind === 'answer'
  const asked =
    turn.flatMap(callsOf).some(({ name }) => ASKS_SESSIONS.test(name)) || inputsOf(turn).some(isPostedAnswer)
  const said = (text: string): Passage<ProseOrigin> => ({ origin: asked ? 'asked' : 'conversation', text })
  const opinion = (text: string): Passage<ProseOrigin> => ({ origin: 'opinion', text })

  return turn.flatMap((step) => [
    ...step.inputs.flatMap(({ fromHuman, mark, text }) => {
      if (fromHuman) return said(text)
      return mark && mark.plugin !== PLUGIN ? opinion(text) : []
    }),
    said(step.prose),
    ...callsOf(step).flatMap(({ name, result }) =>
      givesOpinion(name) && result && !result.isError ? opinion(result.text) : [],
    ),
  ])
}
