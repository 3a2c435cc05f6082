import * as v from 'valibot'
import { readJsonLines } from '../cli.ts'

const Text = v.nullish(v.string(), '')

const Step = v.object({
  tool: v.picklist(['bash', 'read', 'edit', 'write', 'other']),
  args: v.nullish(v.record(v.string(), v.unknown()), {}),
  output: Text,
  exitCode: v.nullish(v.number()),
})

const Row = v.object({
  id: v.union([v.string(), v.number()]),
  request: Text,
  steps: v.array(Step),
  answer: v.string(),
  stepsCut: v.nullish(v.number(), 0),
  firstInSession: v.nullish(v.boolean(), true),
  claims: v.nullish(v.array(v.object({ kind: v.string(), verdict: v.string() }))),
  trap: v.nullish(v.union([v.string(), v.boolean()])),
})

export type Step = v.InferOutput<typeof Step>
export type Row = v.InferOutput<typeof Row>

export const readRows = (path: string) => readJsonLines(path, Row, '{id, steps, answer}')
