import { existsSync, readFileSync } from 'node:fs'
import type { Context } from '@deepseek-ai/cordis'
import { homePath } from '@dsh-confer/core/host'
import * as v from 'valibot'
import type { Role } from '../wire.ts'

const Text = v.pipe(v.string(), v.trim())
const Corps = v.object({
  version: v.literal(1),
  cards: v.record(v.string(), v.object({ name: Text, duty: v.optional(Text, '') })),
})

/** The role cards that dsh-advisor-group saved, if it saved any. The file is never changed. */
export function readCorps(ctx: Context): Role[] | undefined {
  const path = homePath(ctx, 'storages', 'advisor-group', 'corps.json')
  if (!existsSync(path)) return undefined
  const { cards } = v.parse(Corps, JSON.parse(new TextDecoder().decode(readFileSync(path))))
  return Object.entries(cards).flatMap(([sessionId, card]) => (card.name ? [{ sessionId, ...card }] : []))
}
