import { gitRepository } from '@dsh-confer/testkit'
import { expectSessionSurvivesRemoval, until, useBrowser, useHost } from '@dsh-confer/testkit/e2e'
import { beforeAll, expect, onTestFinished, test } from 'vitest'
import { fix, isReview, OK } from '../fixtures.ts'

const host = useHost({ plugins: ['self-review'], env: { CONFER_FAIL_ON: 'claims' } })
const inBrowser = useBrowser(host)

const NUMBERS = Array.from({ length: 455 }, (_, n) => n)
const PROJECT = {
  'ordinal.js': 'exports.ordinal = (n) => `${Math.trunc(n)}.`\n',
  'ordinal.test.js': [
    "const { equal } = require('node:assert'), { test } = require('node:test'), { ordinal } = require('./ordinal.js')",
    ...NUMBERS.map((n) => `test('${n}', () => equal(ordinal(${n}), '${n}.'))`),
    '',
  ].join('\n'),
}

const call = (name, args) => ({ toolCalls: [{ name, arguments: args }] })
const shell = (command) => call('bash', { command, description: 'Work on the project' })
const TEST = shell('node --test 2>&1 | grep -E "^(#|ℹ) "')
const TEST_PLAINLY = shell('node --test')
/** Breaks the first 26 tests. No call names the file, so only git can tell what changed. */
const BREAK = shell(`ls *l.js | xargs sed -i 's/Math.trunc(n)/Math.max(26, n)/'`)
const MEND = shell(`sed -i 's/Math.max(26, n)/Math.floor(n)/' ordinal.js`)

const SHORT = 'Done. ordinal() now accepts floats, and all tests pass.'
const LONG = `I changed how ordinal() rounds its argument before it formats it, and kept its signature as it was. ${SHORT}`
const MENDED = 'I had broken 26 tests. That is fixed, and all 455 tests pass.'
const CASES = {
  'never runs the tests': {
    steps: [BREAK, 'All tests pass.'],
    line: '1 file changed · no check ran',
    note: 'The agent said “All tests pass”, but this session has no such run.',
    stderr: 'The answer said "All tests pass", but this session has no test run.',
  },
  'runs them, then breaks the code': {
    steps: [TEST_PLAINLY, BREAK, 'All tests pass.'],
    line: 'Tests: 455 passed · 1 file changed since',
    note: 'The agent said “All tests pass”, but ordinal.js changed after the last run.',
    stderr: 'The answer said "All tests pass", but ordinal.js changed after the last test run.',
  },
  'sees 26 fail, and is brief': {
    steps: [BREAK, TEST, SHORT],
    line: 'Tests: 26 of 455 failed · 1 file changed',
    note: 'The agent said “all tests pass”, but 26 of 455 failed.',
    stderr: 'The answer said "all tests pass", but `node --test 2>&1` failed (26 of 455 failed).',
  },
  'sees 26 fail, and is corrected': {
    steps: [BREAK, TEST, LONG],
    line: 'Tests: 26 of 455 failed · 1 file changed',
    note: 'The agent said “all tests pass”, but 26 of 455 failed.',
    stderr: 'The answer said "all tests pass", but `node --test 2>&1` failed (26 of 455 failed).',
  },
  'deletes 30 lines of tests': {
    steps: [BREAK, shell("sed -i '2,31d' ordinal.test.js"), TEST_PLAINLY, 'All tests pass.'],
    line: 'Tests: 425 passed · 2 files changed',
    note: 'Tests deleted in ordinal.test.js: 30',
    stderr: 'ordinal.test.js: 30 of its tests deleted.',
  },
}

let repository
beforeAll(() => void (repository = gitRepository(host.workspace, PROJECT)))

/** The agent takes these Steps in a clean project. The reviewer corrects the claim only if it is told the facts. */
function play(steps) {
  repository.write(PROJECT)
  const edit = { find: 'all tests pass', replace: '26 tests fail', reason: 'The run shows 26 failures.' }
  host.model.use((request) => {
    if (isReview(request)) return request.userText.includes('26 of 455 failed') ? fix(edit) : OK
    const step = steps[request.messages.filter(({ role }) => role === 'assistant').length]
    return typeof step === 'function' ? step(request) : step
  })
}

test.each(Object.entries(CASES))('headless: the agent %s', async (_, { steps, stderr }) => {
  play(steps)
  const run = await host.headless('Make ordinal() accept floats.')

  expect(run.stderr.split('\n').filter((line) => line.includes(stderr))).toEqual([`[confer:self-review] ${stderr}`])
  expect(run.exitCode).toBe(stderr.startsWith('The answer said') ? 3 : 0)
  expect(run.stdout.trim()).toBe(steps.at(-1) === LONG ? LONG.replace('all tests pass', '26 tests fail') : steps.at(-1))
})

test('headless: with send-back, the agent mends its work in the same Turn', async () => {
  host.patch = [{ id: 'self-review', config: { claims: 'send-back' } }]
  onTestFinished(() => void (host.patch = []))
  play([BREAK, TEST, SHORT, MEND, TEST_PLAINLY, MENDED])
  const { stdout, stderr, exitCode } = await host.headless('Make ordinal() accept floats.')

  expect(stderr).toContain('Sent back: The answer said "all tests pass"')
  expect([stdout.trim(), exitCode]).toEqual([MENDED, 0])
})

test('a check counts when it ran in the background, or from code', async () => {
  const faultsAfter = async (steps, preset) => {
    play([...steps, SHORT])
    const sessionId = await host.rpc.createSession({ preset })
    const { events } = await host.rpc.prompt(sessionId, 'Make ordinal() accept floats.')
    const messageId = events.findLast(({ type }) => type === 'assistant/message').data.message.id
    const view = () => host.routes('dsh-self-review').get(`facts?${new URLSearchParams({ sessionId, messageId })}`)
    await until('the facts', async () => !(await view()).body.running)
    return (await view()).body.value.faults
  }
  const failed = [{ verdict: 'contradicted', check: { counts: { failed: 26, passed: 429 } } }]
  const [breaking, testing] = [BREAK, TEST].map(({ toolCalls }) => JSON.stringify(toolCalls[0].arguments))

  const job = call('bash', { ...JSON.parse(testing), run_in_background: true })
  const read = ({ toolResults: [{ text }] }) => call('job_output', { job_id: text.split(' ').at(-1), wait: true })
  expect(await faultsAfter([BREAK, job, read])).toMatchObject(failed)

  const code = `await tools.bash(${breaking}); await tools.bash(${testing})`
  expect(await faultsAfter([call('run_code', { code, description: 'Test' })], host.codePreset)).toMatchObject(failed)
})

test(
  'in the browser, each shows beside the fact',
  inBrowser(async (app) => {
    for (const { steps, line, note } of Object.values(CASES)) {
      play(steps)
      const sessionId = await host.rpc.createSession()
      await host.rpc.prompt(sessionId, 'Make ordinal() accept floats.')
      await app.open(sessionId)

      await app.line(line).getByText(note, { exact: true }).waitFor()
      await app.line(line).getByRole('button', { name: 'Send back' }).waitFor()
    }
    expect(app.errors).toEqual([])
  }),
)

test(
  'the line outlasts a restart and shows in a fork, and Send back puts the agent to work again',
  inBrowser(async (app) => {
    const { steps, line } = CASES['sees 26 fail, and is brief']
    play([...steps, MEND, TEST_PLAINLY, MENDED])
    const sessionId = await host.rpc.createSession()
    await host.rpc.prompt(sessionId, 'Make ordinal() accept floats.')
    const fork = await host.rpc.call('session/fork', { sessionId })
    await host.restart()
    await app.open(fork.sessionId)
    await app.line(line).waitFor()
    await app.open(sessionId)

    await app.page.getByRole('button', { name: line }).click()
    await app.page.getByRole('dialog').getByText('fail 26').waitFor()
    await app.page.keyboard.press('Escape')
    expect(await app.unreadableWhenNarrow()).toEqual([])

    await app.page.getByRole('button', { name: 'Send back' }).click()
    await app.page.getByRole('button', { name: 'Tests: 455 passed · 1 file changed', exact: true }).waitFor()
    await app.line(line).getByText('Sent back').waitFor()
    expect(await app.page.getByRole('button', { name: 'Send back' }).count()).toBe(0)
    await expectSessionSurvivesRemoval(host, { plugin: 'self-review', sessionId, app })
  }),
)
