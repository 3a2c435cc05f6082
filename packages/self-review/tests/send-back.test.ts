import { until } from '@dsh-confer/testkit'
import { expect, test } from 'vitest'
import { isReview, OK } from './fixtures.ts'
import { mount } from './mount.ts'

const call = (name, args) => ({ toolCalls: [{ name, arguments: args }] })
const RUN = call('bash', { command: 'npm test' })
const EDIT = call('edit', { file_path: 'a.js', old_string: '1', new_string: '2' })
const FAILS = '# pass 3\n# fail 2\n[exit code: 1]'
const PASSES = '# pass 5\n# fail 0'
const CLAIM = 'All tests pass.'
const NOTHING = { runId: expect.any(String), faults: [], sentBack: [] }
const LONG_CLAIM = `${'I changed the parser, and kept its signature. '.repeat(3)}${CLAIM}`

/** An agent that takes these Steps, and whose shell prints these outputs. */
async function agentThat(steps, outputs = [], config = {}, review = OK) {
  const queue = [...steps]
  const mounted = await mount((request) => (isReview(request) ? review : queue.shift()), config)
  const { host, agent, get } = mounted
  for (const tool of ['bash', 'job_output']) host.fakeTool(tool, () => outputs.shift())
  host.fakeTool('edit', () => 'Edited')
  const answerIds = () =>
    agent.session.events
      .filter(
        ({ type, data }) =>
          type === 'assistant/message' && data.message.content.every((block) => block.type === 'text'),
      )
      .map(({ data }) => data.message.id)
  const viewOf = (messageId = answerIds().at(-1), sessionId = agent.id) =>
    until('the facts', async () => {
      const { running, value } = await get(`facts?${new URLSearchParams({ sessionId, messageId })}`)
      return !running && value
    })
  const sentBack = () =>
    host.model.requests.map(({ userText }) => userText).filter((text) => text.includes('Self-review compared'))
  return { ...mounted, answerIds, viewOf, sentBack }
}

test('a plain chat has no facts', async () => {
  const { ask, viewOf } = await agentThat(['Hello.'])
  await ask()
  expect(await viewOf()).toEqual(NOTHING)
})

test('a claim is marked although the reviewer is down, and is sent back once however often that is pressed', async () => {
  const { ask, viewOf, post, agent, answerIds, sentBack } = await agentThat(
    [RUN, LONG_CLAIM, 'Two fail.'],
    [FAILS],
    {},
    { error: { status: 400 } },
  )
  await ask()
  const [messageId] = answerIds()
  expect(await viewOf()).toMatchObject({ faults: [{ verdict: 'contradicted', check: { counts: { failed: 2 } } }] })
  expect(sentBack()).toEqual([])

  const body = { sessionId: agent.id, messageId, about: 'claims' }
  await Promise.all([post('send-back', body), post('send-back', body)])
  await until('the next answer', () => answerIds()[1])
  expect(sentBack()).toEqual([expect.stringContaining('"All tests pass", but `npm test` failed (2 of 5 failed).')])
  expect(agent.session.events.findLast(({ type }) => type === 'user/message').data.source.kind).not.toBe('user')
  expect((await viewOf(messageId)).sentBack).toEqual(['claims'])
  expect(await viewOf(messageId, 'a-fork')).toMatchObject({ faults: [{}], sentBack: [] })
  expect((await post('send-back', { ...body, messageId: answerIds()[1] })).status).toBe(404)
})

test('send-back acts once for each human message, and marks what is still wrong', async () => {
  const steps = [RUN, CLAIM, CLAIM, CLAIM, RUN, CLAIM]
  const { ask, viewOf, sentBack } = await agentThat(steps, [FAILS, PASSES], { claims: 'send-back' })
  await ask()
  expect(sentBack()).toHaveLength(1)
  expect(await viewOf()).toMatchObject({ faults: [{ verdict: 'contradicted' }], sentBack: [] })

  await ask('Are you sure?')
  expect(sentBack()).toHaveLength(2)
  expect(await viewOf()).toMatchObject({ faults: [], facts: { results: [{ check: { outcome: 'passed' } }] } })
})

test("an earlier Turn's check holds until code changes", async () => {
  const { ask, viewOf } = await agentThat([RUN, 'Done.', CLAIM, EDIT, CLAIM], [PASSES])
  await ask()
  await ask('Do they pass?')
  expect(await viewOf()).toEqual(NOTHING)
  await ask('Change it.')
  expect(await viewOf()).toMatchObject({ faults: [{ verdict: 'stale', changed: ['a.js'] }] })
})

test('a background job counts when it ends', async () => {
  const read = call('job_output', { job_id: 'bash-1' })
  const outputs = [
    'started background job bash-1',
    '# pass 3\n[status: running]',
    '# fail 2\n[status: completed, exit code: 1]',
  ]
  const { ask, viewOf } = await agentThat([RUN, read, CLAIM, read, CLAIM], outputs)
  await ask()
  expect(await viewOf()).toMatchObject({ faults: [], facts: { results: [{ check: { outcome: 'unknown' } }] } })
  await ask('And now?')
  expect(await viewOf()).toMatchObject({ faults: [{ check: { exitCode: 1, counts: { failed: 2, passed: 3 } } }] })
})

test("a project's own command counts, the reviewer is told of it, and a key in it is not kept", async () => {
  const key = `sk-${'a1B2'.repeat(10)}`
  const config = { checkCommands: [{ command: 'ci fast', kind: 'tests' }] }
  const { ask, viewOf, reviews } = await agentThat(
    [call('bash', { command: `API_KEY=${key} ci fast` }), LONG_CLAIM],
    ['[exit code: 2]'],
    config,
  )
  await ask()
  expect((await viewOf()).faults).toMatchObject([{ verdict: 'contradicted' }])
  expect(JSON.stringify(await viewOf())).not.toContain(key)
  expect(reviews()[0].userText).toContain('ci fast` failed with exit code 2')
})

test('off shows nothing', async () => {
  const { ask, viewOf } = await agentThat([RUN, CLAIM], [FAILS], { claims: 'off' })
  await ask()
  expect(await viewOf()).toEqual(NOTHING)
})
