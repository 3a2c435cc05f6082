import { shape, type ParameterSchemaSpec } from '@dsh-confer/core/host'

const { text, number, flag, list, object, all } = shape

export type ExtraShapes = Record<'ask' | 'session' | 'skipped', ParameterSchemaSpec>

const ASK = {
  ...all(text, 'askId', 'batchId', 'parentAskId', 'askerId', 'askerName', 'targetSessionId', 'targetName'),
  ...all(text, 'question', 'via', 'copyBecause', 'state', 'answer', 'note', 'noteZh', 'error', 'postBack'),
  ...all(number, 'hop', 'createdAt', 'deliveredAt', 'takenAt', 'settledAt'),
  ...all(flag, 'detached', 'readOnly', 'partial'),
}

const SESSION = {
  ...all(text, 'sessionId', 'name', 'cwd', 'roleName', 'duty', 'age', 'excerpt', 'excerptFrom', 'reason', 'sizeHint'),
  ...all(number, 'updatedAt', 'score'),
  ...all(flag, 'running', 'subagent', 'hasTitle', 'pickedByJev', 'isNear'),
  why: object({ kind: text, name: text, terms: list(text) }),
}

/** A `ToolValue`. */
export function valueSchema(extra: ExtraShapes) {
  const ask = { ...ASK, ...extra.ask }
  return object({
    ...ask,
    ...all(list(object({ ...SESSION, ...extra.session })), 'sessions', 'candidates', 'routeCandidates', 'nearest'),
    ok: { ...flag, required: true },
    message: text,
    count: number,
    results: list(object(ask)),
    skipped: list(object({ ...all(text, 'target', 'error', 'message'), ...extra.skipped })),
  })
}
