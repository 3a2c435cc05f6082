import type { Host } from '@dsh-confer/testkit/host'
import { median } from '../statistics.ts'
import { callTool, deliberateCall } from '../suite.ts'
import { type Finding, ratio } from './finding.ts'
import { timedTurn, type TurnPlan } from './timed-turn.ts'

const RUNS = 5
const BRANCH_MS = 3000
const ADVISOR_MS = 1000

/** The median time that the plan's last tool call keeps the Primary waiting. Its result must match `proof`. */
async function toolMs(host: Host, plan: TurnPlan, proof: RegExp): Promise<number> {
  const times = []
  for (let run = 0; run < RUNS; run++) {
    const { stepTimes, lastResult } = await timedTurn(host, await host.rpc.createSession(), plan)
    if (!proof.test(lastResult)) throw new Error(`The tool did not do its work:\n${lastResult}`)
    const [calledAt = NaN, returnedAt = NaN] = stepTimes.slice(-2)
    times.push(returnedAt - calledAt)
  }
  return median(times)
}

export async function threeBranches(host: Host): Promise<Finding> {
  const plan: TurnPlan = {
    steps: [callTool('read', { file_path: 'note-0.txt' }), deliberateCall('Sum up the notes.', 'Read the first only.')],
    sideCallMs: () => BRANCH_MS,
  }
  const ms = await toolMs(host, plan, /(?:Test the edge case.*){3}/s)
  return ratio('deliberate, to its slowest branch', 1.1, ms, BRANCH_MS)
}

export async function advisorStyles(host: Host): Promise<Finding[]> {
  async function consult(discussion: object, proof: RegExp) {
    await host.rpc.updateSettings('dsh-advisor-group', { discussion })
    const steps = [callTool('ask_advisors', { question: 'How should the notes be kept?' })]
    return toolMs(host, { steps, sideCallMs: () => ADVISOR_MS }, proof)
  }
  const relay = await consult({ style: 'relay' }, /^3 of 3 .* 2 rounds, as a relay/)
  const panel = await consult({ style: 'panel' }, /^3 of 3 .* 2 rounds, as a panel/)
  const agreed = await consult({ style: 'panel', stopWhenAgreed: true }, /^3 of 3 .* 1 round, as a panel/)
  return [
    ratio('A panel, to a relay', 0.55, panel, relay),
    ratio('A panel that agrees, to a relay', 0.3, agreed, relay),
  ]
}
