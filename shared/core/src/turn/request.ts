import type { SessionEvent } from '@deepseek-ai/dsh-session'
import { latestTurnNumber, stepsNewestFirst, type Input } from './steps.ts'

export interface TurnRequest {
  text: string
  /** False when it came through Confer, as another session's question does. */
  fromHuman: boolean
  hasImages: boolean
}

const GO_ON = [
  'continue',
  'go on',
  'go ahead',
  'keep going',
  'carry on',
  'proceed',
  'resume',
  'retry',
  'try again',
  'do it',
]
const GO_ON_CHINESE = ['继续', '繼續', '接着', '接著', '往下', '重试', '再试', '一次', '一下', '说', '做', '写']
const ASSENT = ['yes', 'ok', 'okay', 'sure', 'please', '好的', '好', '是的', '可以', '行', '嗯', '请', '請', '吧']
const ONLY_GO_ON = new RegExp(`^(?:${[...GO_ON, ...GO_ON_CHINESE, ...ASSENT].join('|')}|[\\s\\p{P}])+$`, 'iu')
const GO_ON_LIMIT = 40

/**
 * The request that the latest Turn answers: what the human said in it, or a question that Confer relayed.
 * A bare "continue" stands for the request before it. A Turn that anything else opened has none.
 */
export function requestOf(events: readonly SessionEvent[]): TurnRequest | undefined {
  const asked = requestInputs(events)
  const substantial = asked.filter((input) => !onlySaysGoOn(input))
  if (substantial.length === 0) return undefined
  return {
    text: substantial.map((input) => input.mark?.request ?? input.text).join('\n\n'),
    fromHuman: asked.some((input) => input.fromHuman),
    hasImages: substantial.some((input) => input.images.length > 0),
  }
}

/**
 * The messages that make up the latest Turn's request, oldest first. With `orEarlier`, a Turn that has none, such as
 * one that a finished job opened, takes the request before it.
 */
export function requestInputs(events: readonly SessionEvent[], { orEarlier = false } = {}): Input[] {
  const asked: Input[] = []
  let turn = latestTurnNumber(events)
  for (const step of stepsNewestFirst(events)) {
    if (step.turn !== turn) {
      if ((asked.length === 0 && !orEarlier) || !asked.every(onlySaysGoOn)) break
      turn = step.turn
    }
    asked.unshift(...step.inputs.filter((input) => input.fromHuman || input.mark?.request !== undefined))
  }
  return asked
}

function onlySaysGoOn({ fromHuman, text, images }: Input): boolean {
  return fromHuman && images.length === 0 && text.length <= GO_ON_LIMIT && ONLY_GO_ON.test(text)
}
