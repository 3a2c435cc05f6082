import { isDeepStrictEqual } from 'node:util'
import type { Context } from '@deepseek-ai/cordis'
import type z from '@deepseek-ai/schemastery'
import { configsWrittenFor, ownWrittenConfig } from '../host/other-rows.ts'
import { plainValues } from '../host/settings.ts'
import { messageOf } from '../outcome/outcome.ts'
import type { Localized } from '../wire.ts'
import { isRecord } from './forgive.ts'
import { valueAt } from './view.ts'

/** A block in another row's config that used to hold this row's keys. */
export interface FormerHome {
  rowId: string
  block: string
}

export interface Inheritance {
  values: Record<string, unknown>
  notes: Localized[]
}

/** The former home's values for the keys that this row leaves unset. One bad value does not void the rest. */
export function inherit(
  ctx: Context,
  from: FormerHome,
  row: { schema: z; values: object; saved(): unknown },
): Inheritance {
  const inheritance: Inheritance = { values: {}, notes: [] }
  const blocks = configsWrittenFor(ctx, from.rowId).map((config) => valueAt(config, [from.block]))
  const former: Record<string, unknown> = Object.assign({}, ...blocks.filter(isRecord))
  if (Object.keys(former).length === 0) return inheritance

  const parse = (input: object) => plainValues(row.schema(input))
  const defaults = parse({})
  const written = [ownWrittenConfig(ctx), row.saved()]
  const isSet = (key: string) =>
    written.some((config) => (valueAt(config, [key]) ?? null) !== null) ||
    !isDeepStrictEqual(valueAt(row.values, [key]), valueAt(defaults, [key]))

  const place = `the "${from.block}" block of "${from.rowId}"`
  const placeZh = `“${from.rowId}”的“${from.block}”块`
  for (const [key, value] of Object.entries(former)) {
    if (valueAt(row.schema.dict, [key]) === undefined || isSet(key)) continue
    try {
      const parsed = valueAt(parse({ [key]: value }), [key])
      if (!isDeepStrictEqual(parsed, valueAt(defaults, [key]))) inheritance.values[key] = parsed
    } catch (error) {
      inheritance.notes.push({
        en: `"${key}" in ${place} is ignored: ${messageOf(error)}`,
        zh: `${placeZh}中的“${key}”已被忽略：${messageOf(error)}`,
      })
    }
  }
  const taken = Object.keys(inheritance.values).join(', ')
  if (taken) {
    inheritance.notes.push({
      en: `Taken from ${place} until set here: ${taken}.`,
      zh: `在此处设置之前，沿用${placeZh}：${taken}。`,
    })
  }
  return inheritance
}
