import { randomUUID } from 'node:crypto'
import type { Context } from '@deepseek-ai/cordis'
import type { Agent } from '@deepseek-ai/dsh-agent'
import type { GenerateOptions } from '@deepseek-ai/dsh-llm'
import type { Chunks } from '../request/sender.ts'

/**
 * Takes over each of a child's model calls. `send` makes the call under an id that names no session. Given a real one,
 * the host first waits for that session's log to reach the disk, and then attaches it raw: unmasked card data, and for
 * a fork all of the parent's history once more.
 */
export function interceptCalls(
  ctx: Context,
  child: Agent,
  handle: (request: GenerateOptions, send: (request: GenerateOptions) => Chunks) => Chunks,
): void {
  const sessionId = `confer-${randomUUID()}` as GenerateOptions['sessionId']
  const send = (request: GenerateOptions) => ctx.llm.stream({ ...request, sessionId })
  child.ctx.on('llm/stream', (request, next) => (request.sessionId === child.id ? handle(request, send) : next()), {
    prepend: true,
  })
}
