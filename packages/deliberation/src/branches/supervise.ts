import type { QuoteSource } from '@dsh-confer/core/findings'
import { eventsOf, injectedMessage, textOf, type Agent } from '@dsh-confer/core/host'
import { LocalizedError } from '@dsh-confer/core/outcome'
import { sourcesOfMessages, whatTurnDid } from '@dsh-confer/core/turn'
import type { Role } from '../wire.ts'
import type { Plan } from './plan.ts'

const STEPS_WITH_TOOLS = 24
const LAST_STEP = STEPS_WITH_TOOLS + 3

/** Sets a child's bounds before its first Step. Throws, so that it never starts, if it inherited too much. */
export function supervise(child: Agent, role: Role, plan: Plan): void {
  // Providers are named in config, and only they know what they hand down.
  const expected = new Set(plan.history.native?.map(({ id }) => id))
  const tooMuch = child.session.deriveMessages().some(({ id, role }) => role === 'assistant' && !expected.has(id))
  if (tooMuch && role !== 'trajectory-audit') {
    throw new LocalizedError({
      en: 'The subagent provider hands down history that this role must not see.',
      zh: '该子智能体提供方会传入此角色不应看到的历史。',
    })
  }
  hideParentLog(child)
  limitSteps(child)
}

/** Without compression the parent's log is a text file, reasoning included. A search names each file that it quotes. */
function hideParentLog(child: Agent): void {
  const path = `${child.session.header.parentSession}/session.`
  child.ctx.on('tools/post-execute', async (execution, result, next) => {
    const touched = `${JSON.stringify(execution.arguments)}\n${textOf(result.content)}`.replaceAll(/\\+/g, '/')
    if (!touched.includes(path)) return next()
    return { kind: 'block', feedback: [{ type: 'text', text: "The session's own log is hidden. Look elsewhere." }] }
  })
}

function limitSteps(child: Agent): void {
  let current = 0
  child.ctx.on('agent/pre-step', async ({ step }, next) => {
    current = step
    return step > LAST_STEP ? { kind: 'reject' } : next()
  })
  child.ctx.tools.guard(() => (current > STEPS_WITH_TOOLS ? 'No more tools. Reply with your JSON now.' : undefined))
}

/** The run is paid for, and one more short reply may save it. Nothing saves a Turn that has hit its token limit. */
export function remindOnce(child: Agent, reminderFor: (reply: string) => string | undefined): void {
  const stop = child.ctx.on('agent/turn-stopping', () => {
    stop()
    const text = reminderFor(whatTurnDid(eventsOf(child.session)).last?.prose ?? '')
    if (text === undefined) return
    const summary = 'Asked again for the packet'
    child.steer(injectedMessage(child.session.header, { plugin: 'deliberation', form: 'notice', summary, text }))
  })
}

/** The human messages and tool results that a child has seen, the most direct last. */
export function sourcesSeenBy(child: Agent, { history, tools }: Plan): QuoteSource[] {
  const own = whatTurnDid(eventsOf(child.session))
    .calls
    // A failed call echoes the child's own words, or ours.
    .flatMap(({ name, result }): QuoteSource[] =>
      tools.includes(name) && result && !result.isError
        ? [{ where: { from: 'own-tool-result', tool: name }, text: result.text }]
        : [],
    )
  return [...sourcesOfMessages(history.native ?? []), ...own, ...history.sources]
}
