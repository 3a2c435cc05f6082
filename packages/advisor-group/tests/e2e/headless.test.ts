import { rmSync } from 'node:fs'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { useHost } from '@dsh-confer/testkit/e2e'
import { expect, test } from 'vitest'
import { ADVISED, ADVISORS, call, ROW, script, speakerOf, speakers, SYNTHESIS } from './script.ts'

const SECRET = 'sk-live1234567890abcdefghij'
const files = {
  'AGENTS.md': 'Always use tabs.\n',
  'deploy/AGENTS.md': `Deploy with ${SECRET}\n`,
  'deploy/keys.txt': `Staging uses ${SECRET}\n`,
}
const host = useHost({ plugins: ['advisor-group'], files, web: false })
const example = (name) =>
  fileURLToPath(new URL(`../../../../examples/advisor-group-${name}.patch.yml`, import.meta.url))
const report = () => host.model.requests.at(-1).toolResults[0].text
const advisorRequests = () => host.model.requests.filter((request) => speakerOf(request) === 'advisor')

/** With nothing remembered from the tests before. */
function runWith(patch, replies) {
  rmSync(join(host.home, 'storages/confer'), { recursive: true, force: true })
  host.patch = [patch]
  host.model.use(script(replies))
  return host.headless('@advisors may I run the migration?')
}

test('three advisors relay for two rounds in eight calls, each under its own prompt', async () => {
  const { stdout, stderr } = await runWith({ id: ROW, config: { advisors: ADVISORS } })

  expect(stdout).toContain(ADVISED)
  expect(stderr).toBe('')
  expect(speakers(host.model).join(' ')).toBe('primary Ada Ben Cy driver Ada Ben Cy synthesis primary')
  expect(report()).toMatch(/^3 of 3 advisors answered/)
  const cy = host.model.requests[3]
  expect(cy.system).toBe('You are Cy.')
  expect(cy.userText).toMatch(/Ada would split it[^]+Ben would split it/)
  expect(cy.toolNames.toSorted()).toEqual(['glob', 'grep', 'read'])
  expect(host.model.requests[0].allText).toContain('Always use tabs.')
  expect(cy.allText).not.toContain('Always use tabs.')
})

test('a key that an advisor reads is in no part of any request, and the advisor cannot be started again', async () => {
  const reads = [call('read', { file_path: 'deploy/keys.txt' }), call('grep', { pattern: 'sk-live' })]
  const Ada = ({ toolResults }) => (toolResults.length > 0 ? 'Rotate it.' : { toolCalls: reads })
  const primary = ({ toolResults: [result] }) => {
    if (!result) return { toolCalls: [call('ask_advisors', { question: 'Is the deploy safe?' })] }
    if (result.name === 'ask_advisors') return { toolCalls: [call('list_agents')] }
    const [child] = /[\da-f]{8}-[\da-f-]{27}/.exec(result.text) ?? []
    const sends = child && result.name === 'list_agents'
    return sends ? { toolCalls: [call('send_message', { agent_id: child, message: 'Make a file.' })] } : result.text
  }
  const config = { advisors: [ADVISORS[0]], discussion: { maxRounds: 1 } }

  const { stdout } = await runWith({ id: ROW, config }, { Ada, primary })

  const [, afterReading, ...later] = host.model.requests.filter((request) => speakerOf(request) === 'Ada')
  expect(afterReading.toolResults.map(({ text }) => text)).toEqual(Array(2).fill(expect.stringContaining('[masked]')))
  expect(JSON.stringify(host.model.requests.map(({ raw }) => raw))).not.toContain(SECRET)
  expect(later).toEqual([])
  expect(stdout).toMatch(host.line === '0.2' ? /is unavailable/ : /no subagents/)
})

test('/advisors as the prompt prints the report and never calls the Primary, and a refusal exits with 1', async () => {
  host.patch = [{ id: ROW, config: { advisors: [ADVISORS[0]], discussion: { maxRounds: 1 } } }]
  host.model.use(script())

  expect(await host.headless('/advisors Is one file enough?')).toMatchObject({
    exitCode: 0,
    stdout: expect.stringContaining(SYNTHESIS),
    stderr: '',
  })
  expect(await host.headless('/advisors')).toMatchObject({ exitCode: 1, stderr: 'Write a question after /advisors.' })
  expect(speakers(host.model).join(' ')).toBe('Ada synthesis')
})

test('fast-panel ends after one round when the advisors agree', async () => {
  const { stdout } = await runWith(example('fast-panel'), { synthesis: `AGREED\n${SYNTHESIS}` })

  expect(stdout).toContain(ADVISED)
  expect(speakers(host.model).join(' ')).toBe('primary advisor advisor synthesis primary')
  expect(report()).toContain('in 1 round, as a panel')
})

test('low-cost makes two calls, without tools', async () => {
  const { stdout } = await runWith(example('low-cost'))

  expect(stdout).toContain(ADVISED)
  expect(speakers(host.model).join(' ')).toBe('primary advisor synthesis primary')
  expect(advisorRequests()).toMatchObject([{ model: 'deepseek-v4-pro', effort: 'high', toolNames: [] }])
})

// With neither key set, neither address is contacted.
test('other-providers names the variables that are not set', async () => {
  await runWith(example('other-providers'))

  expect(report()).toMatch(/^0 of 2 advisors answered[^]+OPENROUTER_API_KEY is not set[^]+MY_GATEWAY_KEY is not set/)
})

test.runIf(host.line === '0.2')('/advisors --starter says so if a patch sets the row', async () => {
  host.model.use(script())
  host.patch = [{ id: ROW, config: { discussion: { maxRounds: 1 } } }]
  expect(await host.headless('/advisors --starter')).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining('Edit that file'),
  })
  expect(host.model.requests).toEqual([])
})

test('/advisors --starter saves a panel for later runs', async () => {
  host.model.use(script())
  host.patch = []
  expect(await host.headless('/advisors --starter')).toMatchObject({
    exitCode: 0,
    stdout: expect.stringMatching(/^The advisors are now Analyst \(deepseek-official.+Skeptic.+Pragmatist/),
  })
  expect((await host.headless('/advisors Are two files enough?')).stdout).toMatch(/^3 of 3 advisors answered/)
})
