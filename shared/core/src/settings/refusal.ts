import type z from '@deepseek-ai/schemastery'
import { LocalizedError } from '../outcome/localized-error.ts'
import type { Field, Localized, SettingsChange } from '../wire.ts'
import { fieldsOf } from './fields.ts'
import { valueAt } from './view.ts'

/** Values that are wrong together. The message names keys, for a patch file, and `onPage` the form's labels. */
export class ConfigError extends Error {
  readonly onPage: Localized

  constructor(message: string, onPage: Localized) {
    super(message)
    this.onPage = onPage
  }
}

/** Why the schema refuses these changes, in the form's words. The host passes on only the message for a patch file. */
export function refusalOnPage(schema: z, config: object, changes: SettingsChange[]): LocalizedError | undefined {
  try {
    schema(changes.reduce<unknown>((changed, { path, value }) => withValue(changed, path, value), config))
    return undefined
  } catch (error) {
    return errorOnPage(schema, error)
  }
}

/** The form checks types and ranges before it sends a value, so of a field's own rules only a pattern is left. */
export function errorOnPage(schema: z, error: unknown): LocalizedError | undefined {
  if (error instanceof ConfigError) return new LocalizedError(error.onPage)
  const { message, options } = error as Error & { options?: { path?: PropertyKey[] } }
  const label = message.includes('match regexp') && labelAt(fieldsOf(schema), options?.path ?? [])
  if (!label) return undefined
  return new LocalizedError({
    en: `"${label.en}" is blank, or not in the form that its hint gives.`,
    zh: `“${label.zh}”为空，或不符合说明中的格式。`,
  })
}

function labelAt(fields: Field[], path: PropertyKey[]): Localized | undefined {
  const [key, ...rest] = path.filter((step) => typeof step === 'string')
  const field = fields.find((candidate) => candidate.key === key)
  return field && 'fields' in field && rest.length > 0 ? labelAt(field.fields, rest) : field?.label
}

function withValue(parent: unknown, [key, ...rest]: string[], value: unknown): unknown {
  return key === undefined ? value : { ...(parent as object), [key]: withValue(valueAt(parent, [key]), rest, value) }
}
