import z from '@deepseek-ai/schemastery'
import { startServices } from '@dsh-confer/testkit'
import { onTestFinished } from 'vitest'
import { startPlugin } from '../src/plugin/index.ts'
import { defineConfig } from '../src/settings/index.ts'

export const MAIN = { provider: 'scripted', model: 'main' }

/** Mounts a plugin that is nothing but core. */
export async function mountOn(
  host,
  { name = 'probe', schema = defineConfig({ enabled: z.boolean().default(true) }), config = {}, setUp = () => {} } = {},
) {
  let parts
  const fiber = host.ctx.plugin(
    {
      inject: ['llm', 'tools'],
      Config: schema,
      apply(ctx, resolved) {
        parts = startPlugin(ctx, { name, base: name, row: { id: name, schema, config: resolved } })
        setUp(parts)
      },
    },
    config,
  )
  await fiber
  return { ...parts, fiber }
}

export async function startHost(options = {}) {
  const host = await startServices(options)
  onTestFinished(() => host.dispose())
  return host
}

export async function mount(options = {}) {
  const host = await startHost(options)
  return { host, ...(await mountOn(host, options)) }
}
