import { randomUUID } from 'node:crypto'
import type { Context } from '@deepseek-ai/cordis'
import type { Agent } from '@deepseek-ai/dsh-agent'
import type { ContentBlock, GenerateOptions, Message } from '@deepseek-ai/dsh-llm'
import { maskSecrets } from '../text/index.ts'

export function maskContent(content: readonly ContentBlock[]): ContentBlock[] {
  return content.map((block) => (block.type === 'text' ? { ...block, text: maskSecrets(block.text) } : block))
}

export function maskMessage<M extends Message>(message: M): M {
  return { ...message, content: maskContent(message.content) }
}

export function maskToolResults(child: Agent): void {
  child.ctx.on(
    'tools/post-execute',
    async (_execution, result, next) => {
      const decision = await next()
      if (decision.kind === 'block') return { ...decision, feedback: maskContent(decision.feedback) }
      const content = maskContent(decision.content ?? result.content)
      return { kind: 'accept', content, additionalContexts: decision.additionalContexts }
    },
    { prepend: true },
  )
}

/**
 * Sends each of a child's calls under a session id that names no session. Given a real one, the host attaches that
 * session's log, whose card data and inbox hold text as it was read. The host's own prompt and context, which join
 * a call after every other hook, are masked here too.
 *
 * Call this last: a listener that is added later does not see the child's calls.
 */
export function maskRequests(ctx: Context, child: Agent): void {
  const sessionId = `confer-${randomUUID()}` as GenerateOptions['sessionId']
  child.ctx.on('llm/stream', (request, next) => {
    if (request.sessionId !== child.id) return next()
    // Replies must go back as they were signed.
    const messages = request.messages.map((message) => (message.role === 'assistant' ? message : maskMessage(message)))
    const system = request.system && { system: maskSecrets(request.system) }
    return ctx.llm.stream({ ...request, ...system, messages, sessionId })
  })
}
