import { Host } from '@dsh-confer/testkit/host'
import type { Reply, Script } from '@dsh-confer/testkit/model'
import type { Branch } from '../../packages/deliberation/src/wire.ts'
import { readFlags, UsageError, wholeNumber } from '../cli.ts'
import { ENDPOINT_FLAGS, endpointOf } from '../endpoint.ts'
import { describeShare, percent } from '../statistics.ts'
import { advisorRow, callTool, deliberateCall, sideCallOf } from '../suite.ts'
import { relay, type RelayOptions } from './relay.ts'
import { type Scenario, SCENARIOS } from './scenarios.ts'

const USAGE = `Usage: npm run eval -- tools --base-url URL --model NAME [options]

Runs deliberate, ask_advisors and a copy ask in the real host. The Primary is scripted; the model answers side calls.

  --limit <n>       Only the first of the ${SCENARIOS.length} scenarios
  --max-tokens <n>  For each reply (default 4096)
  --no-tools        Send no tool schemas, for a model that takes none
  --verbose         Print every reply

CONFER_API_KEY is the server's key, if it needs one.`

const FLAGS = {
  ...ENDPOINT_FLAGS,
  limit: { type: 'string', default: String(SCENARIOS.length) },
  'max-tokens': { type: 'string', default: '4096' },
  'no-tools': { type: 'boolean' },
  verbose: { type: 'boolean' },
} as const

const TURN_LIMIT_MS = 3_600_000

/** Whether each side call gave a result that the Primary can use, by kind. */
async function runScenario(host: Host, index: number, scenario: Scenario, answer: Script) {
  const { notes, question, incumbent, fact } = scenario
  host.model.use(() => 'Noted.')
  const target = await host.rpc.createSession({ preset: 'minimal' })
  await host.rpc.prompt(target, `Remember this. ${notes}`)

  const steps: Reply[] = [
    callTool('bash', { command: `cat notes-${index}.txt` }),
    deliberateCall(question, incumbent),
    callTool('ask_advisors', { question, context: notes }),
    callTool('ask_session', { question, target, via: 'copy', waitMs: 600_000 }),
  ]
  host.model.use((request) => (sideCallOf(request) ? answer(request) : (steps.shift() ?? 'Done.')))
  const turn = await host.rpc.prompt(await host.rpc.createSession({ preset: 'minimal' }), question, TURN_LIMIT_MS)
  const [, packets = '', report = '', copy = ''] = turn.toolResults.map(({ text }) => text)
  const { branches } = JSON.parse(packets) as { branches: Branch[] }
  const endings = branches.map(({ packet, stopReason }) => packet?.status ?? stopReason)
  console.log(`${question} Branches: ${endings.join(', ')}. ${report.split('\n')[0]}`)

  const mentionsFact = (text: string, tag: string) =>
    fact.test(new RegExp(`<${tag}[^>]*>(.*?)</${tag}>`, 's').exec(text)?.[1] ?? '')
  return {
    'branch gave a packet': branches.map(({ packet }) => packet !== undefined),
    // Only an audit sees both the notes and the mistaken answer.
    'audit has the fact': branches
      .filter(({ role }) => role === 'trajectory-audit')
      .map(({ packet }) => packet?.items?.some(({ content }) => fact.test(content)) ?? false),
    // The Turn that it sees has no mistake, and an automatic review that speaks costs the Primary a Step.
    'masked review kept quiet': branches
      .filter(({ role }) => role === 'masked-review')
      .map(({ packet }) => packet?.status === 'no_update'),
    'synthesis has the fact': [mentionsFact(report, 'synthesis')],
    'copy gave the fact': [mentionsFact(copy, 'answer')],
  }
}

export async function run(args: string[]): Promise<void> {
  const { values: flags, positionals } = readFlags(args, FLAGS, USAGE)
  if (positionals.length > 0) throw new UsageError(USAGE)
  const maxTokens = wholeNumber('max-tokens', flags['max-tokens'])
  const options: RelayOptions = { ...endpointOf(flags, USAGE), maxTokens, withTools: !flags['no-tools'] }
  const scenarios = SCENARIOS.slice(0, wholeNumber('limit', flags.limit))

  await using host = new Host({
    plugins: ['deliberation', 'advisor-group', 'swarm'],
    files: Object.fromEntries(scenarios.map(({ notes }, index) => [`notes-${index}.txt`, notes])),
    patch: [advisorRow({ maxRounds: 1 }), { id: 'swarm', config: { routingAsk: 'off' } }],
  })
  await host.start()

  let serverError: Error | undefined
  const results: Record<string, boolean[]> = {}
  for (const [index, scenario] of scenarios.entries()) {
    const usable = await runScenario(host, index, scenario, async (request) => {
      const reply = await relay(request, options).catch((error: Error): Reply => {
        serverError = error
        return { error: { status: 400 } }
      })
      if (flags.verbose) console.log(`${sideCallOf(request)}: ${JSON.stringify(reply)}`)
      return reply
    })
    if (serverError) throw new UsageError(`Cannot use ${options.model} at ${options.baseUrl}: ${serverError.message}`)
    for (const [measure, outcomes] of Object.entries(usable)) (results[measure] ??= []).push(...outcomes)
  }

  const tally = <T>(show: (count: number, total: number) => T) =>
    Object.fromEntries(
      Object.entries(results).map(([measure, all]) => [measure, show(all.filter(Boolean).length, all.length)]),
    )
  console.table(tally(describeShare))
  console.log(JSON.stringify(tally(percent)))
}
