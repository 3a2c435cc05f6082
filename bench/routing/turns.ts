import * as v from 'valibot'
import type { SessionContent, ToolUse } from '../../packages/swarm/src/routing/index.ts'
import { parseJson, readText, UsageError } from '../cli.ts'

const Step = v.object({
  tool: v.string(),
  args: v.record(v.string(), v.unknown()),
  output: v.nullish(v.string(), ''),
  exitCode: v.nullish(v.number()),
})
const Turn = v.object({ task: v.string(), request: v.string(), steps: v.array(Step), answer: v.string() })

export type Step = v.InferOutput<typeof Step>
export type Turn = v.InferOutput<typeof Turn>

const TITLE_WORDS = 6

/** Recorded Turns of coding agents. Those of one task are one session. */
export async function readSessions(path: string): Promise<Map<string, Turn[]>> {
  const lines = (await readText(path)).split('\n')
  const turns = lines.flatMap((line, at) => {
    if (line.trim() === '') return []
    const where = `Line ${at + 1} of ${path}`
    const parsed = v.safeParse(Turn, parseJson(line, where), { abortEarly: true })
    if (parsed.success) return [parsed.output]
    const shape = '{task, request, steps: [{tool, args, output, exitCode}], answer}'
    throw new UsageError(`${where} is not ${shape}:\n${v.summarize(parsed.issues)}`)
  })
  return Map.groupBy(turns, ({ task }) => task)
}

/** The session as DSH would have logged it. */
export function contentOf(turns: readonly Turn[]): SessionContent {
  return {
    title: turns[0]?.request.split(/\s+/, TITLE_WORDS).join(' '),
    messages: turns.flatMap(({ request, answer }) =>
      [request, answer].map((text) => ({ origin: 'conversation', text })),
    ),
    calls: turns.flatMap(({ steps }) => steps.map(callOf)),
  }
}

function callOf({ tool, args, output, exitCode }: Step): ToolUse {
  const marked = exitCode ? `${output}\n[exit code: ${exitCode}]` : output
  return { name: tool, arguments: JSON.stringify(args), output: marked, isError: false }
}
