import type { Field } from '@dsh-confer/core/wire'
import { isRecord } from '../record.ts'

/** Keys, with a number for each list index. */
export type Path = readonly (string | number)[]

export const dotted = (path: Path): string => path.join('.')

export function isWithin(path: Path, ancestor: Path): boolean {
  return ancestor.every((step, depth) => path[depth] === step)
}

export function valueAt(root: unknown, path: Path): unknown {
  return path.reduce((value, step) => (value as Record<string | number, unknown> | undefined)?.[step], root)
}

/** A copy with `value` at `path`. `undefined` removes the key. */
export function withValue(root: unknown, [step, ...rest]: Path, value: unknown): unknown {
  if (step === undefined) return value
  const child = withValue(valueAt(root, [step]), rest, value)
  if (typeof step === 'number') return (root as unknown[]).with(step, child)
  const copy = { ...(isRecord(root) && root), [step]: child }
  if (child === undefined) delete copy[step]
  return copy
}

/** The path that is sent for a change at `path`: a list is written whole. */
export function writtenPath(path: Path): string[] {
  const index = path.findIndex((step) => typeof step === 'number')
  return (index < 0 ? path : path.slice(0, index)).map(String)
}

export function fieldAt(fields: Field[], path: Path): Field | undefined {
  const [key, ...rest] = path.filter((step) => typeof step === 'string')
  const field = fields.find((candidate) => candidate.key === key)
  return field && 'fields' in field && rest.length > 0 ? fieldAt(field.fields, rest) : field
}

export type Problem = { kind: 'required' | 'number' | 'integer' } | { kind: 'min' | 'max'; limit: number }

/** What is wrong with a field's own value. The server has the last word. */
export function problemWith(field: Field, value: unknown): Problem | undefined {
  if (isEmpty(value)) {
    // The browser never sees a secret, and an unset field with a default has a value.
    const exempt = isSecret(field) || hasDefault(field)
    return field.required && !exempt ? { kind: 'required' } : undefined
  }
  if (field.kind !== 'number') return undefined
  if (typeof value !== 'number') return { kind: 'number' }
  if (field.min !== undefined && value < field.min) return { kind: 'min', limit: field.min }
  if (field.max !== undefined && value > field.max) return { kind: 'max', limit: field.max }
  return field.step === 1 && !Number.isInteger(value) ? { kind: 'integer' } : undefined
}

/** Whether a value, and all that is inside it, is fit to send. */
export function isValid(field: Field, value: unknown): boolean {
  if (problemWith(field, value)) return false
  if (value === undefined || !('fields' in field)) return true
  const items = Array.isArray(value) ? value : [value]
  return items.every((item) => field.fields.every((child) => isValid(child, valueAt(item, [child.key]))))
}

export function isEmpty(value: unknown): boolean {
  return isRecord(value) ? Object.keys(value).length === 0 : (value ?? '') === ''
}

export function hasDefault(field: Field): boolean {
  return !isEmpty(field.default)
}

export function isSecret(field: Field): boolean {
  return field.kind === 'string' && field.role === 'secret'
}

const GROUPED = /^[+-]?[1-9]\d{0,2}(?:[, _]\d{3})+(?:\.\d*)?$/

/**
 * Takes `1,000`, and the wide digits and full stop of a Chinese keyboard. Text that is no number is kept, so that the
 * field can show it beside the reason.
 */
export function parseNumber(text: string): number | string | undefined {
  const plain = text.normalize('NFKC').replace('。', '.').trim()
  if (plain === '') return undefined
  const number = Number(GROUPED.test(plain) ? plain.replace(/[, _]/g, '') : plain)
  return Number.isFinite(number) ? number : text
}
