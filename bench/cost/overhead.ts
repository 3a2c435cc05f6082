import type { Host } from '@dsh-confer/testkit/host'
import { callTool } from '../suite.ts'
import { compare, type Finding } from './finding.ts'
import { timedTurn } from './timed-turn.ts'

const NOTE_COUNT = 20
export const NOTES = Object.fromEntries(
  Array.from({ length: NOTE_COUNT }, (_, index) => [`note-${index}.txt`, `Note ${index} says little.\n`]),
)

export interface Hosts {
  ours: Host
  baseline: Host
}

/** A Turn of this many Steps, the answer included. */
function reading(steps: number) {
  const read = (_: unknown, index: number) => callTool('read', { file_path: `note-${index % NOTE_COUNT}.txt` })
  return { steps: Array.from({ length: steps - 1 }, read) }
}

function eachHost({ ours, baseline }: Hosts, time: (host: Host) => Promise<number>) {
  return { ours: () => time(ours), baseline: () => time(baseline) }
}

/** Leaves both hosts stopped. */
export function hostStart(hosts: Hosts): Promise<Finding> {
  const timers = eachHost(hosts, async (host) => {
    const startedAt = performance.now()
    await host.start()
    const ms = performance.now() - startedAt
    await host.stop()
    return ms
  })
  return compare('Host start', 1.15, 9, timers)
}

export function plainTurn(hosts: Hosts): Promise<Finding> {
  const timers = eachHost(
    hosts,
    async (host) => (await timedTurn(host, await host.rpc.createSession(), reading(20))).ms,
  )
  return compare('A 20-Step Turn', 1.05, 31, timers)
}

export async function turnInLongSession(hosts: Hosts): Promise<Finding> {
  const sessions = new Map<Host, string>()
  for (const host of [hosts.ours, hosts.baseline]) {
    const sessionId = await host.rpc.createSession()
    for (let turn = 0; turn < 10; turn++) await timedTurn(host, sessionId, reading(100))
    sessions.set(host, sessionId)
  }
  const timers = eachHost(hosts, async (host) => (await timedTurn(host, sessions.get(host) ?? '', reading(20))).ms)
  return compare('The same after 1,000 Steps', 1.05, 11, timers)
}

export async function addedPrompt(hosts: Hosts): Promise<Finding[]> {
  const prefixesOf = async (host: Host) => [
    ...(await timedTurn(host, await host.rpc.createSession(), reading(20))).prefixes,
  ]
  const [ours, baseline] = [await prefixesOf(hosts.ours), await prefixesOf(hosts.baseline)]
  const [size = 0, baselineSize = 0] = [ours[0]?.length, baseline[0]?.length]
  return [
    {
      what: 'Added prompt and tools (characters)',
      value: size - baselineSize,
      reach: 6500,
      detail: `to ${baselineSize}`,
    },
    { what: 'Different prompts and tool lists', value: ours.length, reach: 1, detail: 'in 20 Steps' },
  ]
}
