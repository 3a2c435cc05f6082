import type { PatchRow } from '@dsh-confer/launcher'
import type { ModelRequest, Reply } from '@dsh-confer/launcher/model'

export const DEMO_PROVIDER = 'demo'

export const DEMO_MODELS: [{ id: string; name: string }, ...{ id: string; name: string }[]] = [
  { id: 'primary', name: 'Scripted demo' },
  { id: 'advisor-a', name: 'Scripted advisor A' },
  { id: 'advisor-b', name: 'Scripted advisor B' },
]

export interface EarlierSession {
  title: string
  /** Must begin with the title, because a headless session is named after its first words. */
  prompt: string
  answer: string
}

/** One prompt of the demo, and all that follows it. */
export interface Scene {
  plugin: string
  prompt: string
  /** Words of a plugin's message, after which the scene goes on. */
  continuesAfter?: string
  /** Words that reach the final answer only if the plugin did its work. The demo's test looks for them. */
  proof: string
  patch?: PatchRow[]
  /** Made once, before the user's first prompt. */
  earlierSessions?: EarlierSession[]
  /** The Primary's next Step in the Turn that `prompt` began. */
  primary(request: ModelRequest): string | Reply
  /** Answers the calls that the plugin makes, and returns nothing for any other. It is asked before any `primary`. */
  sideCall(request: ModelRequest): string | Reply | undefined
}

export function callTool(name: string, args: object): Reply {
  return { toolCalls: [{ name, arguments: args }] }
}

/** The scripted answer if the tool's result bears it out, and otherwise what really came back. */
export function answerIfFound(result: { name: string; text: string }, expected: string, answer: string): string {
  if (result.text.includes(expected)) return answer
  return `The demo has no reply for this result of \`${result.name}\`:\n\n${result.text}`
}
