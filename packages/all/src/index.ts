import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import type { Context } from '@deepseek-ai/cordis'
import { linkPlugin } from './link.ts'
import { mountOnce, ownEntry } from './mount-once.ts'

export const name = 'confer-all'

const CARRIED = join(import.meta.dirname, 'plugins')

export async function apply(ctx: Context): Promise<void> {
  const plugins = readdirSync(CARRIED)
  const profileDir = fileURLToPath(ownEntry(ctx).parent.tree.ctx.baseUrl)
  for (const plugin of plugins) linkPlugin(join(CARRIED, plugin), profileDir)
  await mountOnce(ctx, plugins)
  // The groups in cordis.patch.yml wait for this.
  ctx.provide('conferAll', true)
}
