import { BlockAssembler, createUserMessage } from '@deepseek-ai/dsh-llm'
import { callModel } from '@dsh-confer/core/calls'
import { Runtime } from '@dsh-confer/core/plugin'
import { startServices } from '@dsh-confer/testkit'
import { onTestFinished } from 'vitest'
import { Router } from '../src/index.ts'

/** Real host services with a router mounted as a plugin would mount it. */
export async function startHost(options = {}) {
  const services = await startServices(options)
  onTestFinished(() => services.dispose())
  let parts
  const plugin = await services.ctx.plugin({
    inject: ['llm'],
    apply(ctx) {
      parts = { runtime: new Runtime(ctx, 'advisor-group'), router: new Router(ctx) }
    },
  })

  async function route(entry) {
    const outcome = await parts.router.route(advisor(entry))
    if (!outcome.ok) throw new Error(outcome.failure.message)
    return outcome.value
  }

  async function stream(request, onChunk = (_chunk) => {}) {
    const reply = new BlockAssembler()
    const messages = [createUserMessage({ content: [{ type: 'text', text: 'How?' }], source: { kind: 'user' } })]
    for await (const chunk of services.ctx.llm.stream({ messages, ...request })) {
      reply.push(chunk)
      onChunk(chunk)
    }
    return reply
  }

  const limitsOf = ({ temperature, maxTokens }) => ({ temperature, maxTokens })
  /** One request, straight to the adapter. */
  const ask = async (entry) => stream({ ...(await route(entry)), ...limitsOf(entry) })
  /** A side call, with all that core repeats. */
  const call = async (entry) =>
    callModel(parts.runtime, {
      purpose: 'advisor',
      route: await route(entry),
      prompt: 'How?',
      timeoutMs: 50_000,
      ...limitsOf(entry),
    })

  return { ...parts, services, plugin, route, stream, ask, call }
}

export function advisor(fields) {
  return { id: 'a', provider: 'custom', model: 'some-model', ...fields }
}
