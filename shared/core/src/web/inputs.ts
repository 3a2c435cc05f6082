import * as v from 'valibot'

export const NO_INPUT = v.object({})
export const Id = v.pipe(v.string(), v.nonEmpty(), v.maxLength(500))
export const Cursor = v.optional(v.pipe(v.string(), v.maxLength(2000)))
const Time = v.optional(v.pipe(v.string(), v.maxLength(16), v.digits(), v.transform(Number)))

export const SessionQuery = v.object({ sessionId: Id, cursor: Cursor })
export const CardQuery = v.object({ ...SessionQuery.entries, callId: Id, since: Time, until: Time })

export const SettingsChangeBody = v.object({
  path: v.pipe(v.array(v.pipe(v.string(), v.maxLength(200))), v.nonEmpty(), v.maxLength(8)),
  value: v.optional(v.unknown()),
  expectedRevision: v.optional(v.number()),
})
