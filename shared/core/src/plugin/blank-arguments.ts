/** The part of a tool's JSON Schema that says what is optional. */
interface ArgumentSchema {
  type?: string
  properties?: Record<string, ArgumentSchema>
  required?: readonly string[]
  items?: ArgumentSchema
}

/**
 * A tool's arguments without the optional ones that are blank, at any depth, and without blank entries in lists.
 * Some models fill every argument with `0`, `""`, `null`, `[""]` or `{}`, and do it again after a refusal.
 *
 * `false` is a real value of a boolean. An integer is a count or a time, so its 0 is blank. A `number` is a measure,
 * such as a confidence: its 0 is real, unless another blank beside it shows that the model fills every argument.
 */
export function withoutBlanks(value: unknown, schema: ArgumentSchema = {}): unknown {
  const { items, properties = {}, required = [] } = schema
  if (Array.isArray(value))
    return value.filter((item) => !isBlank(item, items)).map((item) => withoutBlanks(item, items))
  if (!isObject(value)) return value

  const entries = Object.entries(value)
  const blank = entries.filter(([key, entry]) => !required.includes(key) && isBlank(entry, properties[key]))
  if (blank.every(([key, entry]) => entry === 0 && properties[key]?.type === 'number')) blank.length = 0
  const given = entries.filter((entry) => !blank.includes(entry))
  return Object.fromEntries(given.map(([key, entry]) => [key, withoutBlanks(entry, properties[key])]))
}

function isBlank(value: unknown, schema: ArgumentSchema = {}): boolean {
  if (typeof value === 'string') return value.trim() === ''
  if (Array.isArray(value)) return value.every((item) => isBlank(item, schema.items))
  if (isObject(value)) return Object.entries(value).every(([key, entry]) => isBlank(entry, schema.properties?.[key]))
  return value === false ? schema.type !== 'boolean' : !value
}

function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null
}
