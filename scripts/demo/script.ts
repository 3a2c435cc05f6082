import type { ModelRequest, Reply, Script } from '@dsh-confer/launcher/model'
import { advisorGroup } from './advisor-group.ts'
import { changes } from './changes.ts'
import { claims } from './claims.ts'
import { deliberation } from './deliberation.ts'
import { selfReview } from './self-review.ts'
import { swarm } from './swarm.ts'

export const SCENES = [claims, selfReview, changes, deliberation, advisorGroup, swarm]

/** Slow enough to watch, as a real model would be. */
const PACE = { delayMs: 400, chunkDelayMs: 25 }

const OFF_SCRIPT = [
  'I am a scripted demo, not a language model. I can answer only these prompts:',
  ...SCENES.map((scene) => `- ${scene.prompt}`),
  '\nFor a real model, see `npm start -- --help`.',
].join('\n')

/** The user text since the last final answer. */
function textOfTurn({ messages }: ModelRequest): string {
  const lastAnswer = messages.findLastIndex(({ role, toolCalls }) => role === 'assistant' && toolCalls.length === 0)
  const prompts = messages.slice(lastAnswer + 1).filter(({ role }) => role === 'user')
  return prompts.map(({ text }) => text).join('\n')
}

function chooseReply(request: ModelRequest): string | Reply {
  const sideReply = SCENES.map((scene) => scene.sideCall(request)).find(Boolean)
  if (sideReply) return sideReply
  const turn = textOfTurn(request)
  // After Stop, the stopped prompt is still there, so the later one wins.
  const [scene] = SCENES.filter(({ prompt }) => turn.includes(prompt)).toSorted(
    (a, b) => turn.lastIndexOf(b.prompt) - turn.lastIndexOf(a.prompt),
  )
  const playing = scene ?? SCENES.find(({ continuesAfter }) => continuesAfter && turn.includes(continuesAfter))
  if (playing) return playing.primary(request)
  const earlier = SCENES.flatMap((each) => each.earlierSessions ?? []).find(({ prompt }) => turn.includes(prompt))
  return earlier?.answer ?? OFF_SCRIPT
}

export const demoScript: Script = (request) => {
  const reply = chooseReply(request)
  return { ...PACE, ...(typeof reply === 'string' ? { text: reply } : reply) }
}
