import type { SessionEvent } from '@deepseek-ai/dsh-session'
import { splitThinking } from '../text/thinking.ts'
import { requestInputs } from './request.ts'
import { latestTurnNumber, stepsNewestFirst, type Input, type Step, type ToolCall } from './steps.ts'

/** The part of a log that a reviewer is to read closely. */
export interface StepWindow {
  request: Input[]
  /** Oldest first. A Step that holds no completed decision keeps only its inputs. */
  steps: Step[]
  /** How many of them hold a decision. */
  decisions: number
  /** The Steps before the window, newest first. They are read only as far as the caller reads. */
  older(): Iterable<Step>
}

/**
 * The last `size` completed decisions, or those of the latest Turn. A call that `hides` picks is left out with its
 * result and with the prose that led up to it.
 */
export function selectWindow(
  events: readonly SessionEvent[],
  size: number | 'turn',
  hides: (call: ToolCall) => boolean = () => false,
): StepWindow {
  const turn = latestTurnNumber(events)
  const steps: Step[] = []
  let decisions = 0
  for (const step of visibleSteps(events, hides)) {
    if (size === 'turn' ? step.turn !== turn : decisions === size) break
    steps.push(step)
    if (step.prose !== '' || step.calls.length > 0) decisions++
  }

  function* older() {
    let position = 0
    for (const step of visibleSteps(events, hides)) if (position++ >= steps.length) yield step
  }
  return { request: requestInputs(events, { orEarlier: true }), steps: steps.toReversed(), decisions, older }
}

function* visibleSteps(events: readonly SessionEvent[], hides: (call: ToolCall) => boolean): Generator<Step> {
  let newest = true
  for (const step of stepsNewestFirst(events)) {
    const calls = step.calls.filter((call) => !hides(call))
    const prose = calls.length < step.calls.length ? '' : splitThinking(step.prose).answer.trim()
    if (step.completed) yield { ...step, calls, prose }
    else if (!newest) yield { ...step, calls: [], prose: '' }
    newest = false
  }
}
