import { mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import * as hostRetry from '@deepseek-ai/dsh-llm-retry'
import { removeDir, tempDir } from '@dsh-confer/testkit'
import { describe, expect, onTestFinished, test } from 'vitest'
import { advisor, PRIMARY_ANSWER, QUESTION, solo, startGroup } from './group.ts'

const ONLY_THOUGHT = { reasoning: 'Hmm, hmm.', finish: 'max-tokens' }

// With a tool to offer, an advisor is a child agent. Without one, it is a plain call.
describe.each(['off', 'readonly'])('an advisor whose tools are %s', (tools) => {
  async function askAnn(replies, fields = {}) {
    const group = await startGroup(solo({ tools, ...fields }))
    group.services.fakeTool('read', 'text')
    group.script({ Ann: replies })
    return { group, ...(await group.ask()) }
  }

  test('fails with its cause when it says nothing, and the Turn goes on', async () => {
    const { group, text, turn } = await askAnn({ empty: true })
    expect(text).toMatch(/^0 of 1 advisors answered\.\nAnn gave no answer in round 1 \(empty\)/)
    expect(group.speakers).not.toContain('synthesis')
    expect((await group.card()).run.state).toBe('failed')
    expect(turn.text).toBe(PRIMARY_ANSWER)
  })

  test('answers on a route that needs a session id', async () => {
    const needsSession = ({ sessionId }) => (sessionId ? 'Avoid it.' : { empty: true })
    const { text } = await askAnn(needsSession, { provider: 'scripted', model: 'plain' })
    expect(text).toMatch(/^1 of 1[^]+Avoid it/)
  })

  test('is asked again with less effort when it only thought', async () => {
    const { group, text } = await askAnn([ONLY_THOUGHT, 'Avoid it.'], { reasoningEffort: 'high' })
    expect(group.sentTo('Ann').map(({ effort }) => effort)).toEqual(['high', 'low'])
    expect(text).toMatch(/^1 of 1[^]+Avoid it/)
  })

  test('is marked truncated when it only thinks twice', async () => {
    const { group, text } = await askAnn(ONLY_THOUGHT, { reasoningEffort: 'high' })
    expect(group.speakers).toEqual(['Ann', 'Ann'])
    expect(text).toContain('Ann gave no answer in round 1 (truncated)')
  })

  test('is not asked again after a 401', async () => {
    const { group, text } = await askAnn({ error: { status: 401, message: 'Bad key' } })
    expect(group.speakers).toEqual(['Ann'])
    expect(text).toContain('(auth): The key is missing or was refused. (HTTP 401: Bad key)')
  })

  test('keeps the half of an answer that was cut, marked', async () => {
    const { group, text } = await askAnn({ text: ['Avoid ', 'it, ', 'unless ', 'told.'], cut: true })
    expect(text).toContain('Ann was truncated in round 1 (cut)')
    expect(group.sentTo('synthesis')[0].userText).toContain('cut="short">\nAvoid it,\n')
  })

  test('is cut off when it never stops', async () => {
    const { group, text } = await askAnn({ text: Array(3).fill('x'.repeat(60_000)), hang: true })
    expect(text).toContain('(truncated): The reply is longer than 100000 characters.')
    expect(text.length).toBeLessThan(8000)
    expect(group.sentTo('Ann')).toMatchObject([{ aborted: true }])
  })
})

/** A child's calls are retried by the host, and plain calls by us. */
async function startWithRetries(config) {
  const group = await startGroup(config)
  await group.services.ctx.plugin(hostRetry, {})
  group.services.fakeTool('read', 'text')
  return group
}

test.each([
  ['off', 3],
  ['readonly', 6],
])('with tools %s, a 429 gets at most %i attempts', async (advisorTools, attempts) => {
  const advisors = [advisor('Ann'), advisor('Bob')]
  const group = await startWithRetries({ advisors, discussion: { maxRounds: 1, advisorTools } })
  const busy = { error: { status: 429, retryAfterSeconds: 0.01 } }
  group.script({ Ann: [busy, 'Avoid it.'], Bob: busy })
  const { text } = await group.ask()
  expect(group.speakers).toEqual(['Ann', 'Ann', ...Array(attempts).fill('Bob'), 'synthesis'])
  expect(text).toMatch(/^1 of 2 advisors answered \(Ann\).*\nBob gave no answer in round 1 \(rate-limit\)/)
})

test('when the host repeats a cut answer, the first half leaves the card', async () => {
  const group = await startWithRetries(solo())
  const { promise: gate, resolve: open } = Promise.withResolvers()
  group.script({
    Ann: [
      { text: 'Take both of them.', cut: true },
      { text: ['Avoid ', 'it.'], gate },
    ],
  })
  const asked = group.ask()
  await group.untilAsked('Ann', 2)
  await expect.poll(async () => (await group.card()).messages[0].text).toBe('Avoid')
  open()
  expect((await asked).text).not.toMatch(/truncated|Take/)
})

test('when no child can start, an advisor answers without tools', async () => {
  const group = await startGroup(solo())
  group.services.fakeTool('read', 'text')
  group.services.ctx.on('agent/created', () => {
    throw new Error('No more agents')
  })
  expect((await group.ask()).text).toMatch(/^1 of 1/)
  expect(group.sentTo('Ann')).toMatchObject([{ toolNames: [] }])
})

test('an advisor on a model that the host lacks is named, and the others go on', async () => {
  const group = await startGroup({ advisors: [advisor('Ann', { model: 'gone' }), advisor('Bob')] })
  expect((await group.ask()).text).toContain('(unavailable): DSH cannot serve second/gone')
  expect(group.speakers).toEqual(['Bob', 'deepen', 'Bob', 'synthesis'])
})

test('when the driver cannot deepen, the question repeats', async () => {
  const group = await startGroup(solo({}, { maxRounds: 2 }))
  group.script({ deepen: { error: { status: 400 } } })
  expect((await group.ask()).text).toContain('Round 2 repeated the question, because the driver failed')
  expect(group.speakers).toEqual(['Ann', 'deepen', 'Ann', 'synthesis'])
})

test('a failed synthesis returns the answers, and can be retried alone', async () => {
  const group = await startGroup()
  group.script({ synthesis: { error: { status: 400, message: 'Too long' } } })
  const { text, id } = await group.ask()
  expect(text).toContain('There is no synthesis (rejected): The provider refused the request. (HTTP 400: Too long)')
  expect(text.match(/\w+ says \d/g)).toHaveLength(6)

  group.script()
  expect((await group.ask({ sessionId: id })).text).toContain('<synthesis>')
  expect(group.speakers).toEqual(['synthesis'])
  expect(await group.ask({ sessionId: id })).toMatchObject({ reason: 'missing-follow-up' })
})

test('the token cap ends a consultation and refuses the next, until it is raised', async () => {
  const group = await startGroup({ discussion: { maxRounds: 1 } })
  await group.routes.post('usage', { perTurn: null, perDay: 100 })
  const { text, id } = await group.ask()
  expect(text).toMatch(/^1 of 3[^]+\(token-cap\)[^]+Ann says 1/)
  expect(await group.ask()).toMatchObject({ reason: 'token-cap' })
  expect(await group.press('resume', id)).toMatchObject({ ok: false, error: expect.stringContaining('cap') })

  await group.routes.post('usage', { perTurn: null, perDay: null })
  expect((await group.ask({ sessionId: id })).text).toMatch(/^3 of 3/)
  expect(group.speakers).toEqual(['Ann', 'Bob', 'Cy', 'synthesis'])
})

test('with a damaged database it still consults, follows up and counts, and leaves the file alone', async () => {
  const home = tempDir()
  onTestFinished(() => removeDir(home))
  const file = join(home, 'storages', 'confer', 'advisor-group.sqlite')
  const damaged = 'not a database '.repeat(100)
  mkdirSync(join(file, '..'), { recursive: true })
  writeFileSync(file, damaged)
  const group = await startGroup({ ...solo(), quota: { maxPerDay: 1 } }, { home })

  const { id } = await group.ask()
  expect((await group.ask({ sessionId: id, followUp: 'And?' })).text).toMatch(/^1 of 1/)
  expect((await group.card()).run.state).toBe('done')
  expect(await group.ask({ question: QUESTION })).toMatchObject({ reason: 'daily-limit-reached' })
  expect((await group.routes.get('status')).body.features).toContainEqual(
    expect.objectContaining({ name: expect.objectContaining({ en: 'Storage' }), available: false }),
  )
  expect(readFileSync(file, 'utf8')).toBe(damaged)
})
