import { availableParallelism, cpus, loadavg } from 'node:os'
import { Host } from '@dsh-confer/testkit/host'
import { UsageError } from '../cli.ts'
import { measureIndex } from '../routing/scale.ts'
import { round } from '../statistics.ts'
import { advisorRow, PLUGINS } from '../suite.ts'
import { bundleSizes, idleRequests } from './client.ts'
import type { Finding } from './finding.ts'
import { firstWord } from './first-word.ts'
import { addedPrompt, type Hosts, hostStart, NOTES, plainTurn, turnInLongSession } from './overhead.ts'
import { advisorStyles, threeBranches } from './side-calls.ts'

async function indexScale(): Promise<Finding[]> {
  const { buildRatio, memoryRatio, queryP95Ms } = (await measureIndex('en')).summary
  return [
    { what: 'Index build', value: buildRatio, reach: 11, detail: '2,000 / 200 sessions' },
    { what: 'Index memory', value: memoryRatio, reach: 11, detail: '2,000 / 200 sessions' },
    { what: 'Index query, p95 (ms)', value: queryP95Ms, reach: 50, detail: '2,000 sessions' },
  ]
}

const PARTS: Record<string, (hosts: Hosts) => Promise<Finding | Finding[]>> = {
  start: hostStart,
  prompt: addedPrompt,
  turn: plainTurn,
  'long-session': turnInLongSession,
  'first-word': ({ baseline }) => firstWord(baseline),
  deliberate: ({ ours }) => threeBranches(ours),
  advisors: ({ ours }) => advisorStyles(ours),
  client: async ({ ours }) => [...bundleSizes(), await idleRequests(ours)],
  index: indexScale,
}

export async function run(args: string[]): Promise<void> {
  const names = Object.keys(PARTS)
  const unknown = args.find((name) => !names.includes(name))
  if (unknown) throw new UsageError(`There is no part "${unknown}". The parts are ${names.join(', ')}.`)
  console.log(
    `${cpus()[0]?.model}, ${availableParallelism()} cores, Node ${process.version}, load ${round(loadavg()[0] ?? 0)}`,
  )

  await using ours = new Host({ plugins: PLUGINS, files: NOTES })
  await using baseline = new Host({ files: NOTES })
  await ours.start()
  await ours.rpc.updateSettings(advisorRow().id, advisorRow().config)
  const findings: Finding[] = []
  for (const [name, measure] of Object.entries(PARTS)) {
    if (args.length > 0 && !args.includes(name)) continue
    console.log(`Measuring ${name}`)
    // Each part gets fresh processes, so that none inherits the garbage of another.
    for (const host of [ours, baseline]) await (['start', 'index'].includes(name) ? host.stop() : host.start())
    findings.push(...[await measure({ ours, baseline })].flat())
  }

  const rowOf = ({ what, ...finding }: Finding) => [what, { ...finding, met: finding.value <= finding.reach }]
  console.table(Object.fromEntries(findings.map(rowOf)), ['value', 'reach', 'met', 'detail'])
  console.log(JSON.stringify(Object.fromEntries(findings.map(({ what, value }) => [what, value]))))
}
