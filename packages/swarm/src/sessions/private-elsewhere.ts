import type { Context } from '@deepseek-ai/cordis'
import { configsInOtherProfiles } from '@dsh-confer/core'
import * as v from 'valibot'

const Row = v.object({ routingExclude: v.array(v.pipe(v.unknown(), v.transform(String))) })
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
  return () => {
    if (performance.now() - read.at < REREAD_MS) return read.rules
    const rules = configsInOtherProfiles(ctx, rowId).flatMap(([profile, config]) => {
      const row = v.safeParse(Row, config)
      return row.success ? row.output.routingExclude.map((rule) => ({ profile, rule })) : []
    })
    read = { at: performance.now(), rules }
    return rules
  }
}
