import type { Context } from '@deepseek-ai/cordis'
import { configsInOtherProfiles } from '@dsh-confer/core/host'
import * as v from 'valibot'
import { FORMER_HOME } from '../config.ts'

const Row = v.object({ routingExclude: v.array(v.pipe(v.unknown(), v.transform(String))) })
const FormerRow = v.pipe(
  v.object({ swarm: Row }),
  v.transform(({ swarm }) => swarm),
)
const REREAD_MS = 1000

export interface ForeignRule {
  profile: string
  rule: string
}

/**
 * DSH 0.2 keeps settings for each profile, while sessions belong to the whole home. A session that is private in the
 * Web app must also be private to a headless run, so the other profiles' rules count too.
 */
export function privateElsewhere(ctx: Context, rowId: string): () => ForeignRule[] {
  let read = { at: -Infinity, rules: [] as ForeignRule[] }
  const rulesIn = (id: string, schema: typeof Row | typeof FormerRow) =>
    configsInOtherProfiles(ctx, id).flatMap(([profile, config]) => {
      const row = v.safeParse(schema, config)
      return row.success ? row.output.routingExclude.map((rule) => ({ profile, rule })) : []
    })

  return () => {
    if (performance.now() - read.at >= REREAD_MS) {
      read = { at: performance.now(), rules: [...rulesIn(rowId, Row), ...rulesIn(FORMER_HOME.rowId, FormerRow)] }
    }
    return read.rules
  }
}
