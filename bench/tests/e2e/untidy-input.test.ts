import { useHost } from '@dsh-confer/testkit/e2e'
import { beforeAll, expect, test } from 'vitest'
import { advisorRow, callTool, roleOf, sideCallOf, soundReply } from '../../suite.ts'
import { peerSession } from './everything.ts'

const HELD_KEY = 'plum-orchard-lantern'
const ISSUED_KEY = ['ghp', 'q7Zx4mK9pL2vB8nR5tY1wC6hJ3dF0gSa1b2c'].join('_')
const CODE = [
  'sort_key = "created_at"',
  'pad_token = "<|endoftext|>"',
  `header = "${['-----BEGIN', 'PRIVATE KEY-----'].join(' ')}"`,
  'versions = {"jsonwebtoken": "^9.0.2"}',
]
const files = {
  'settings.py': [...CODE, `connect("${HELD_KEY}", "${ISSUED_KEY}")`].join('\n'),
  'fee.js': '// fee: 12 tests passed\nconst fee = 0\nif (small) return 4.99 // fee\n',
}
const host = useHost({ plugins: ['deliberation', 'advisor-group', 'swarm'], files, env: { GATEWAY_TOKEN: HELD_KEY } })

beforeAll(() => {
  const { advisors, ...row } = advisorRow({ maxRounds: 1 }).config
  const elsewhere = {
    ...advisors[0],
    provider: 'elsewhere',
    baseURL: `${host.modelUrl}/elsewhere`,
    apiKeyEnv: 'GATEWAY_TOKEN',
  }
  return host.rpc.updateSettings('dsh-advisor-group', { ...row, advisors: [elsewhere] })
})

/** The Primary takes `steps` in turn. Gives the results of its calls. */
async function resultsOf(steps, sideReply = soundReply) {
  const results = []
  host.model.use((request) => {
    const call = sideCallOf(request)
    if (call) return sideReply(call, request)
    results.push(...request.toolResults.map(({ text }) => text))
    return steps.shift() ?? 'Done.'
  })
  await host.rpc.prompt(await host.rpc.createSession(), 'Look into the fee.')
  return results
}

test('an advisor on another provider reads code as it is, and no key', async () => {
  const reads = (call, request) =>
    call === 'advisor' && request.toolResults.length === 0
      ? callTool('read', { file_path: 'settings.py' })
      : soundReply(call, request)
  await resultsOf([callTool('ask_advisors', { question: 'Are these settings sound?' })], reads)

  const { provider, toolResults } = host.model.requests.findLast((request) => sideCallOf(request) === 'advisor')
  expect(provider).toBe('elsewhere')
  for (const line of [...CODE, 'connect("[masked]", "[masked]")']) expect(toolResults[0].text).toContain(line)
})

test('every tool takes a call whose optional arguments are all blank', async () => {
  const target = await peerSession(host)
  const branch = {
    label: 'a',
    role: 'trajectory-audit',
    focus: 'The fee.',
    route: '',
    capability: null,
    recentSteps: 0,
  }
  const context = { observations: [''], constraints: null, unknowns: [] }
  const blanks = { context: null, waitMs: 0, detach: false }
  const advice = {
    context: {},
    confidence: 0,
    advisorIds: [''],
    style: '',
    questionEn: '',
    sessionId: '',
    followUp: '',
  }

  const results = await resultsOf([
    callTool('deliberate', { goal: 'Fix the fee.', incumbent: 'Round it.', context, branches: [branch] }),
    callTool('ask_advisors', { question: 'Is the fee right?', ...advice }),
    callTool('list_sessions', { query: '', limit: 0 }),
    callTool('ask_session', { question: 'What of shipping?', target, via: 'copy', questionEn: '', ...blanks }),
    callTool('ask_sessions', { question: 'And of tax?', targets: [target, ''], via: 'copy', mode: '', ...blanks }),
  ])

  const expected = ['Test the edge case.', '1 of 1', 'Shipping rules', 'The copy remembers.', 'The copy remembers.']
  expect(results).toEqual(expected.map((text) => expect.stringContaining(text)))
})

test("a receipt needs whole words and numbers, and is found across the host's line numbers", async () => {
  const quotes = {
    '2 tests passed': { found: false },
    'passed\nconst fee = 0': { found: true, foundIn: { tool: 'grep' } },
    'pad_token = "<|endoftext|>"\nheader': { found: true, foundIn: { tool: 'read' } },
    'return 4.99': { found: true },
    fee: { found: false, tooShort: true },
  }
  const items = Object.keys(quotes).map((quote) => ({ kind: 'possible_error', content: quote, evidence: { quote } }))
  const branches = [{ label: 'a', role: 'trajectory-audit', focus: 'The fee.' }]

  const results = await resultsOf(
    [
      callTool('read', { file_path: 'settings.py' }),
      callTool('grep', { pattern: 'fee' }),
      callTool('deliberate', { goal: 'Fix the fee.', incumbent: 'Round it.', branches }),
    ],
    (_call, request) => JSON.stringify({ role: roleOf(request), items }),
  )

  const { packet } = JSON.parse(results.at(-1)).branches[0]
  expect(packet.items.map(({ evidence }) => evidence)).toMatchObject(Object.values(quotes))
})
