import { readFileSync } from 'node:fs'
import type { Context } from '@deepseek-ai/cordis'
import { homePath } from '@dsh-confer/core/host'
import * as v from 'valibot'

const DailyGuardFile = v.object({ date: v.string(), count: v.pipe(v.number(), v.safeInteger(), v.minValue(0)) })

/** What dsh-advisor-group counted on `day`, so that switching plugins does not refill the quota. */
export function earlierCount(ctx: Context, day: string): number {
  try {
    const text = readFileSync(homePath(ctx, 'storages', 'advisor-group', 'daily-guard.json'), 'utf8')
    const { date, count } = v.parse(DailyGuardFile, JSON.parse(text.trim()))
    return date === day ? count : 0
  } catch {
    return 0
  }
}
