/** The only ways to a model. Each call is capped, bounded in time, masked where it must be, and recorded. */

export { runChild, type ChildResult } from './child/run-child.ts'
export { guardedFetch } from './guarded-fetch.ts'
export { askJev } from './jev/ask-jev.ts'
export { jevFields, type JevConfig } from './jev/config.ts'
export { callModel, type ModelCall, type ModelResult } from './model/call-model.ts'
export { readModelJson, SEVERAL_ANSWERS } from './model/model-json.ts'
export { maskFor } from './masking.ts'
export { readErrorBody } from './request/error-body.ts'
export { errorCode } from './request/error-code.ts'
export { providerFailure } from './request/provider-failure.ts'
export type { ReplySoFar } from './request/reply.ts'
export { readOnlyTools } from './read-only.ts'
