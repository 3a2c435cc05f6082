import { shape } from '@dsh-confer/core/host'

const { text, number, flag, list, object, all } = shape

const evidence = object({
  quote: text,
  source: text,
  found: flag,
  tooShort: flag,
  foundIn: object({ from: text, tool: text, step: text }),
})
const finding = object({ kind: text, certainty: text, content: text, evidence, unverified: flag, lowered: flag })

/** A `Branch`. */
const branch = object({
  ...all(text, 'label', 'role', 'history', 'route', 'capability', 'stopReason', 'cleanup', 'runId', 'diagnostic'),
  historyWindow: object({ kind: text, requestedSteps: number, projectedSteps: number }),
  omitted: object({ texts: number, characters: number, images: number }),
  packet: object({ role: text, status: text, items: list(finding) }),
  share: object({ paths: list(text), findings: number }),
  progress: object({
    model: text,
    activity: text,
    tokens: number,
    startedAt: number,
    endedAt: number,
    why: object({ en: text, zh: text }),
    withoutTools: flag,
  }),
})

/** What `briefOf` gives. */
const changes = object({
  ...all(text, 'scope', 'since', 'source', 'cwd'),
  ...all(number, 'files', 'added', 'deleted', 'moreSkipped'),
  skipped: list(object({ path: text, reason: text, partly: flag })),
  hasGaps: flag,
  findings: list(
    object({
      ...all(text, 'path', 'severity', 'text', 'shownBy', 'quote', 'foundIn'),
      ...all(number, 'line', 'confidence'),
      lowered: flag,
    }),
  ),
})

export const RESULT = object({ branches: { ...list(branch), required: true }, changes })
