import type { Agent } from '@deepseek-ai/dsh-agent'
import type { ContentBlock, GenerateOptions, Message } from '@deepseek-ai/dsh-llm'
import { maskSecrets } from '../../text/index.ts'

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

/** The host's own prompt and context join a call after every other hook. Replies must go back as they were signed. */
export function maskRequest(request: GenerateOptions): GenerateOptions {
  const messages = request.messages.map((message) => (message.role === 'assistant' ? message : maskMessage(message)))
  return { ...request, messages, ...(request.system && { system: maskSecrets(request.system) }) }
}
