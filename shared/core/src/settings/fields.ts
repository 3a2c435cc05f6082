import z from '@deepseek-ai/schemastery'
import type { Field, Localized } from '../wire.ts'

/** A label, and optionally a sentence of help. */
type Wording = [label: string, help?: string]

interface FieldText {
  label: Localized
  help?: Localized
}

/** Names a setting, or one choice of a union, for the form and the configuration reference. */
export function labelled<S, T>(schema: z<S, T>, en: Wording, zh: Wording): z<S, T> {
  const text: FieldText = { label: { en: en[0], zh: zh[0] } }
  if (en[1] !== undefined) text.help = { en: en[1], zh: zh[1] ?? en[1] }
  return schema.description(en[1] ?? en[0]).extra('extra', text)
}

/** One of a few values, each with its English and Chinese name. */
export function choice(options: Record<string, [en: string, zh: string]>): z<string> {
  return z.union(Object.entries(options).map(([value, [en, zh]]) => labelled(z.const(value), [en], [zh])))
}

export const whole = (min: number, max: number) => z.number().step(1).min(min).max(max)

/** The fields of an object schema that the form draws. Hidden ones are accepted in config but never shown. */
export function fieldsOf(schema: z): Field[] {
  return Object.entries(schema.dict ?? {}).flatMap(([key, child]) => (child.meta.hidden ? [] : [fieldOf(key, child)]))
}

function fieldOf(key: string, schema: z): Field {
  const { meta, inner } = schema
  const common = { key, label: { en: key, zh: key }, ...textOf(schema), default: meta.default, required: meta.required }
  switch (schema.type) {
    case 'boolean':
      return { ...common, kind: 'boolean' }
    case 'number':
      return { ...common, kind: 'number', min: meta.min, max: meta.max, step: meta.step }
    case 'string':
      return { ...common, kind: 'string', role: meta.role as 'model' | 'textarea' | 'secret' | undefined }
    case 'union': {
      const options = (schema.list ?? []).map((option) => ({
        value: String(option.value),
        label: textOf(option)?.label,
      }))
      return { ...common, kind: 'choice', options }
    }
    case 'object':
      return { ...common, kind: 'group', fields: fieldsOf(schema), role: meta.role as 'route' | undefined }
    case 'array':
      return inner?.type === 'object'
        ? { ...common, kind: 'list', fields: fieldsOf(inner) }
        : { ...common, kind: 'strings' }
    default:
      throw new Error(`The form cannot draw "${key}", a ${schema.type}. Mark it hidden.`)
  }
}

function textOf(schema: z): FieldText | undefined {
  return schema.meta.extra as FieldText | undefined
}
