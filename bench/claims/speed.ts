import { monitorEventLoopDelay } from 'node:perf_hooks'
import { setTimeout } from 'node:timers/promises'
import type { SessionEvent } from '@dsh-confer/core/host'
import { recordOf, summaryOf } from '@dsh-confer/core/turn'
import { claimsOf } from '../../packages/self-review/src/claims/judge.ts'
import { median, round } from '../statistics.ts'

const CALLS = 200
const OUTPUT_CHARS = 4_000_000
const ROUNDS = 15

const ANSWER = `${'I changed `ordinal()` so that it accepts floats, and added a test for each case. '.repeat(20)}
All 455 tests pass, lint is clean, and the build succeeds. 所有测试都通过了。`

const lines = (line: (index: number) => string) => {
  const count = OUTPUT_CHARS / CALLS / line(100).length
  return Array.from({ length: count }, (_, index) => line(100 + index)).join('\n')
}
const TEST_OUTPUT = `${lines((n) => `tests/test_number.py::test_ordinal[${n}] PASSED      [ 50%]`)}\n455 passed in 1.20s`
const SOURCE = lines((n) => `    total_${n} = round(value * ${n}) # keeps the sign`)

type Call = [name: string, args: object, output: string]
const TEST_RUN: Call = ['bash', { command: 'cd /app && uv run pytest -v 2>&1 | tail -400' }, TEST_OUTPUT]
const EDIT = { file_path: '/app/number.py', old_string: SOURCE.slice(0, 500), new_string: SOURCE.slice(50, 600) }
const TURNS: Record<string, Call[]> = {
  mixed: [
    ['read', { file_path: '/app/number.py' }, SOURCE],
    ['bash', { command: 'grep -rn total /app | head -400' }, SOURCE],
    ['edit', EDIT, SOURCE],
    TEST_RUN,
  ],
  'only test runs': [TEST_RUN],
}

function eventsOf(calls: Call[]): SessionEvent[] {
  const steps = Array.from({ length: CALLS }, (_, index) => {
    const [name, args, text] = calls[index % calls.length] as Call
    const [id, data] = [`call-${index}`, { turn: 1, step: index + 1 }]
    const call = { type: 'tool-call', id, name, arguments: JSON.stringify(args) }
    const result = { source: { kind: 'tool', callId: id }, content: [{ type: 'text', text }] }
    return [
      { type: 'step/start', data },
      { type: 'assistant/message', data: { message: { id, content: [call] } } },
      { type: 'tool/result', data: { message: result } },
      { type: 'step/end', data },
    ]
  })
  return [{ type: 'turn/start', data: { turn: 1 } }, ...steps.flat()] as SessionEvent[]
}

async function measure(events: SessionEvent[]) {
  const delay = monitorEventLoopDelay({ resolution: 1 })
  delay.enable()
  await setTimeout(5)
  const before = process.threadCpuUsage()
  const record = await recordOf(events, { cwd: '/app' })
  summaryOf(record.entries)
  await claimsOf({ ...record, answer: ANSWER, request: 'Make ordinal() accept floats.' })
  const { user, system } = process.threadCpuUsage(before)
  await setTimeout(5)
  delay.disable()
  return { cpu: (user + system) / 1000, block: delay.max / 1e6 }
}

export async function run(): Promise<void> {
  const table: Record<string, Record<string, number>> = {}
  const row = (cpu: number, block: number) => ({ 'CPU (ms)': round(cpu), 'longest block (ms)': round(block) })
  for (const [name, calls] of Object.entries(TURNS)) {
    const events = eventsOf(calls)
    const first = await measure(events)
    table['first Turn of a process'] ??= row(first.cpu, first.block)
    const rounds = []
    for (let count = 0; count < ROUNDS; count++) rounds.push(await measure(events))
    table[`${name}, median of ${ROUNDS}`] = row(
      median(rounds.map(({ cpu }) => cpu)),
      median(rounds.map(({ block }) => block)),
    )
  }
  console.log(`Facts and claims for a Turn of ${CALLS} calls and ${OUTPUT_CHARS / 1e6} MB of output`)
  console.table(table)
}
