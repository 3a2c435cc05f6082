import type z from '@deepseek-ai/schemastery'
import { closest } from 'fastest-levenshtein'
import type { Localized } from '../wire.ts'

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value)
}

/** Gives a value the type that its schema wants, where YAML's quoting leaves only one reading. */
export function coerce(schema: z | undefined, value: unknown): unknown {
  if (schema?.type === 'object' && isRecord(value)) {
    // A key with nothing after it is null in YAML, and means "not set".
    const entries = Object.entries(value).filter(([, child]) => child !== null)
    return Object.fromEntries(entries.map(([key, child]) => [key, coerce(schema.dict?.[key], child)]))
  }
  if (schema?.type === 'array' && Array.isArray(value)) return value.map((item) => coerce(schema.inner, item))
  if (schema?.type === 'string' && Number.isSafeInteger(value)) return String(value)
  if (typeof value !== 'string') return value
  if (schema?.type === 'number' && /^\s*-?\d+(\.\d+)?\s*$/.test(value)) return Number(value)
  if (schema?.type === 'boolean' && /^(true|yes|on)$/i.test(value)) return true
  if (schema?.type === 'boolean' && /^(false|no|off)$/i.test(value)) return false
  return value
}

export function unknownKeyWarnings(schema: z | undefined, value: unknown, path = ''): Localized[] {
  if (schema?.type === 'array' && Array.isArray(value)) {
    return value.flatMap((item, index) => unknownKeyWarnings(schema.inner, item, `${path}${index}.`))
  }
  const known = schema?.type === 'object' ? schema.dict : undefined
  if (!known || !isRecord(value)) return []
  return Object.entries(value).flatMap(([key, child]) => {
    if (Object.hasOwn(known, key)) return unknownKeyWarnings(known[key], child, `${path}${key}.`)
    const nearest = path + closest(key, Object.keys(known))
    return {
      en: `Unknown setting "${path}${key}" is ignored. The nearest known key is "${nearest}".`,
      zh: `未知的设置项“${path}${key}”已被忽略。最接近的是“${nearest}”。`,
    }
  })
}
