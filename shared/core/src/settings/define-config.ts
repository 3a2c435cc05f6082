import z from '@deepseek-ai/schemastery'
import { liveField, plainValues } from '../host/settings.ts'
import { messageOf } from '../outcome/outcome.ts'
import { coerce } from './forgive.ts'

/**
 * A plugin's `Config` export: a schemastery object that forgives quoting, is editable while the host runs, and
 * applies `check`, which throws for values that are wrong only together.
 */
export function defineConfig<T extends object>(fields: { [K in keyof T]-?: z }, check?: (config: T) => void): z<T> {
  const schema = z.object(Object.fromEntries(Object.entries<z>(fields).map(([key, field]) => [key, liveField(field)])))
  const parse = (input: unknown) => {
    const config = schema(coerce(schema, input) as never)
    check?.(plainValues(config) as T)
    return config
  }
  const validate = (input: unknown) => {
    try {
      return { value: parse(input) }
    } catch (error) {
      return { issues: [{ message: messageOf(error) }] }
    }
  }
  // The host both calls a schema and reads its structure, so `parse` stands in front of the real one.
  return Object.defineProperties(Object.setPrototypeOf(parse, schema), {
    '~standard': { value: { ...schema['~standard'], validate } },
    toJSON: { value: () => schema.toJSON() },
  }) as z<T>
}
