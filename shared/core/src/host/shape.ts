import type { ParameterSchemaSpec, ValueSchemaSpec } from '@deepseek-ai/dsh-tools'

/** The parts of a tool's schemas. An object is closed: the host refuses any key that it does not list. */
export const shape = {
  text: { type: 'string' },
  number: { type: 'number' },
  flag: { type: 'boolean' },
  list: <const Item extends ValueSchemaSpec>(items: Item) => ({ type: 'array', items }) as const,
  object: <const Keys extends ParameterSchemaSpec>(properties: Keys) =>
    ({ type: 'object', additionalProperties: false, properties }) as const,
  /** Keys that have one shape. */
  all: <const Value extends ValueSchemaSpec, const Key extends string>(value: Value, ...keys: Key[]) =>
    Object.fromEntries(keys.map((key) => [key, value])) as Record<Key, Value>,
} as const

/** The host refuses `undefined` at any depth. */
export const asJson = (value: object) => JSON.parse(JSON.stringify(value)) as never
