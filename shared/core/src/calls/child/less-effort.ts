import type { Agent } from '@deepseek-ai/dsh-agent'
import { isAgentLoopRequest, type GenerateOptions, type StreamChunk } from '@deepseek-ai/dsh-llm'
import type { Runtime } from '../../plugin/runtime.ts'
import { lesserEffort } from '../request/fit.ts'
import type { Chunks, Sender } from '../request/sender.ts'

const CODE = 'CONFER_ONLY_THOUGHT'

/**
 * When a child's model spends all its tokens on thinking, repeats that one call with less effort, once. The host
 * repeats only calls that end in an error, so it is shown one. No tool runs twice. Returns the filter for the child's
 * calls.
 */
export function retryWithLessEffort(
  runtime: Runtime,
  child: Agent,
  sender: Sender,
  useEffort: (effort: string) => void,
) {
  let retried = false

  async function* watch(request: GenerateOptions, chunks: Chunks): AsyncGenerator<StreamChunk> {
    for await (const chunk of chunks) {
      const onlyThought = chunk.type === 'finish' && chunk.reason.kind === 'max-tokens' && sender.reply.text === ''
      const effort = onlyThought ? await lesserEffort(runtime, request) : undefined
      if (effort === undefined) {
        yield chunk
        continue
      }
      retried = true
      useEffort(effort)
      const failure = { code: CODE, message: 'The model ran out of output tokens before it wrote an answer.' }
      yield { type: 'finish', reason: { kind: 'error', failure } }
    }
  }

  child.ctx.on(
    'agent/request-error',
    async ({ failure }, next) => (failure.code === CODE ? { kind: 'retry' } : next()),
    {
      prepend: true,
    },
  )
  return (request: GenerateOptions, chunks: Chunks) =>
    !retried && isAgentLoopRequest(request) ? watch(request, chunks) : chunks
}
