import * as v from 'valibot'

const lenient = <Schema extends v.GenericSchema>(schema: Schema) => v.fallback(v.optional(schema), undefined)
const text = lenient(v.string())
const code = lenient(v.union([v.string(), v.number()]))
const isObject = (value: unknown): value is Record<PropertyKey, unknown> => typeof value === 'object' && value !== null

const GoogleDetail = v.object({
  reason: text,
  retryDelay: text,
  violations: lenient(v.array(v.object({ quotaId: text }))),
})
const Fields = v.object({
  message: text,
  error: text,
  detail: text,
  msg: text,
  code,
  type: code,
  statusCode: code,
  details: lenient(v.array(GoogleDetail)),
  /** OpenRouter's: the error of the provider behind it, and why its moderation refused. */
  metadata: lenient(v.object({ raw: text, reasons: lenient(v.array(v.string())) })),
})
const Json = v.fallback(v.pipe(v.string(), v.parseJson()), undefined)

/** The error may be in `error`, in an array (Gemini's OpenAI-style API) or in a response that failed (Responses). */
function fieldsOf(body: unknown): v.InferOutput<typeof Fields> {
  let value = typeof body === 'string' ? v.parse(Json, body) : body
  for (const key of [0, 'response', 'error']) if (isObject(value) && isObject(value[key])) value = value[key]
  const fields = v.parse(v.fallback(Fields, {}), value)
  // Google's SDK and some gateways put the whole body in the message of their own.
  const inner = fields.message?.startsWith('{') ? fieldsOf(fields.message) : undefined
  return inner?.message ? { ...fields, ...inner } : fields
}

export type ErrorBody = ReturnType<typeof readErrorBody>

/** The fields of an error, as text or parsed, in whichever provider's shape. */
export function readErrorBody(body: unknown) {
  const { details = [], metadata, ...fields } = fieldsOf(body)
  return {
    message: fieldsOf(metadata?.raw).message ?? fields.message ?? fields.detail ?? fields.msg ?? fields.error,
    codes: [fields.code, fields.type, ...details.map(({ reason }) => reason)].map(String),
    /** An error inside a stream has its status in its body. */
    status: [fields.statusCode, fields.code].map(Number).find((status) => status >= 400 && status < 600),
    isModerated: metadata?.reasons !== undefined,
    isDailyLimit: details.some(({ violations }) => violations?.some(({ quotaId }) => quotaId?.includes('PerDay'))),
    retryDelayMs: Number.parseFloat(details.find(({ retryDelay }) => retryDelay)?.retryDelay ?? '') * 1000,
  }
}
