import { join } from 'node:path'
import { DatabaseSync } from 'node:sqlite'
import { expect, test } from 'vitest'
import { advisor, PRIMARY_ANSWER, QUESTION, solo, startGroup } from './group.ts'

const HANG = { text: 'Half a thought', hang: true }
const ONE_ROUND = { discussion: { maxRounds: 1 } }

/** Starts a consultation and leaves it waiting on `speaker`. */
async function stuckAt(group, speaker) {
  group.script({ [speaker]: HANG })
  const asked = group.ask()
  const request = await group.untilAsked(speaker)
  return { asked, request, id: (await group.card()).run.consultationId }
}

async function stoppedAt(group, speaker) {
  const { asked, id } = await stuckAt(group, speaker)
  await group.press('stop', id)
  const result = await asked
  group.script()
  return result
}

function rewriteRows(group, assignments) {
  const database = new DatabaseSync(join(group.services.home, 'storages', 'confer', 'advisor-group.sqlite'))
  database.exec(`UPDATE runs SET ${assignments}`)
  database.close()
}

test.each([
  ['Ann', ['Ann', 'Bob', 'Cy', 'deepen', 'Ann', 'Bob', 'Cy', 'synthesis']],
  ['Cy', ['Cy', 'deepen', 'Ann', 'Bob', 'Cy', 'synthesis']],
  ['deepen', ['deepen', 'Ann', 'Bob', 'Cy', 'synthesis']],
  ['synthesis', ['synthesis']],
])('stopped on the card at %s, Resume does the rest and wakes the Primary once', async (speaker, rest) => {
  const group = await startGroup({ quota: { maxPerDay: 1 } })
  const { id, text, turn } = await stoppedAt(group, speaker)
  expect(text).toContain('The user stopped the consultation')
  expect(text).not.toContain('Half')
  expect(turn.text).toBe(PRIMARY_ANSWER)

  const presses = await Promise.all([group.press('resume', id), group.press('resume', id)])
  const card = await group.settle()
  expect(presses.filter(({ resumed }) => resumed)).toHaveLength(1)
  expect(await group.press('resume', id)).toEqual({ ok: true, resumed: false })
  expect(group.speakers).toEqual(rest)
  expect(card.messages.map(({ state }) => state)).toEqual(Array(8).fill('done'))
  expect(group.sentTo('primary')).toMatchObject([{ userText: expect.stringContaining('3 of 3 advisors answered') }])
  expect(group.posted.map(({ source }) => source.kind === 'user')).toEqual([false])
  expect(await group.quota()).toMatchObject({ used: 1 })
})

test.each(['off', 'readonly'])("the host's Stop ends every call, with tools %s", async (advisorTools) => {
  const group = await startGroup({ discussion: { style: 'panel', maxRounds: 1, advisorTools } })
  group.services.fakeTool('read', 'text')
  group.script({ Bob: HANG, Cy: HANG })
  const asked = group.ask()
  const requests = [await group.untilAsked('Bob'), await group.untilAsked('Cy')]
  await expect.poll(async () => (await group.card()).messages[0].state).toBe('done')
  await group.services.stop(group.agent)
  await asked

  const { run } = await group.settle()
  expect(requests).toMatchObject([{ aborted: true }, { aborted: true }])
  expect(run.state).toBe('stopped')
  expect(group.services.ctx.agents.list()).toHaveLength(1)
  expect((await group.services.prompt(group.agent, 'Next')).text).toBe(PRIMARY_ANSWER)

  group.script()
  await group.press('resume', run.consultationId)
  await group.settle()
  expect(group.speakers.toSorted()).toEqual(['Bob', 'Cy', 'synthesis'])
  expect(group.posted).toHaveLength(1)
})

test('Resume finds each advisor in the settings as they are now', async () => {
  const group = await startGroup(ONE_ROUND)
  const { id } = await stoppedAt(group, 'Bob')
  await group.set('advisors', [advisor('Bob', { provider: 'scripted', model: 'plain' })])
  await group.press('resume', id)
  const { run } = await group.settle()

  expect(group.sentTo('Bob')).toMatchObject([{ model: 'plain', userText: expect.stringContaining('Ann says 1') }])
  expect(run.seats.map(({ model }) => model)).toEqual(['other', 'plain', 'other'])
  expect(group.posted[0].content[0].text).toMatch(/2 of 3[^]+Cy gave no answer.*no longer in the settings/)
})

test('a change of settings leaves a running consultation alone', async () => {
  const group = await startGroup(ONE_ROUND)
  const { promise: gate, resolve: open } = Promise.withResolvers()
  group.script({ Ann: { text: 'Avoid it.', gate } })
  const asked = group.ask()
  await group.untilAsked('Ann')
  await group.set('advisors', [])
  await group.set('enabled', false)
  open()
  expect((await asked).text).toMatch(/^3 of 3/)
})

test('a restart interrupts a consultation, and Resume continues it', async () => {
  const group = await startGroup(ONE_ROUND, { persistence: true })
  const { asked, request, id } = await stuckAt(group, 'Bob')
  await group.fiber.dispose()
  expect((await asked).text).toContain('was interrupted')
  expect(request.aborted).toBe(true)

  await group.restart()
  expect(await group.live()).toMatchObject({ running: false, value: { run: { state: 'interrupted' } } })
  group.script()
  await group.press('resume', id)
  await group.settle()
  expect(group.speakers).toEqual(['Bob', 'Cy', 'synthesis'])
  expect(group.posted).toHaveLength(1)
})

test('a crash just after the report was posted does not post it again', async () => {
  const group = await startGroup(solo())
  const { id } = await stoppedAt(group, 'synthesis')
  await group.press('resume', id)
  await group.settle()
  rewriteRows(group, `state = 'running', delivery = NULL`)

  group.script()
  expect(await group.press('resume', id)).toMatchObject({ resumed: true })
  expect((await group.settle()).run.state).toBe('done')
  expect(group.model.requests).toEqual([])
  expect(group.posted).toHaveLength(1)
})

test('a consultation that another process runs is left to it, until that falls silent', async () => {
  const group = await startGroup(solo())
  const { id } = await stoppedAt(group, 'synthesis')
  const running = `pid = ${process.ppid}, state = 'running'`
  rewriteRows(group, `${running}, lastAt = ${Date.now() + 600_000}`)
  expect(await group.press('resume', id)).toMatchObject({ resumed: false })
  expect(await group.press('stop', id)).toMatchObject({ error: 'It runs in another DSH process.' })
  expect(await group.ask({ sessionId: id, followUp: 'And?' })).toMatchObject({ reason: 'session-running' })

  rewriteRows(group, `lastAt = ${Date.now() - 60_000}`)
  expect((await group.ask({ sessionId: id })).text).toContain('<synthesis>')
})

test('a finished consultation has nothing to stop or resume', async () => {
  const group = await startGroup(solo())
  const { id } = await group.ask({ question: QUESTION })
  expect(await group.press('stop', id)).toEqual({ ok: true, stopped: false })
  expect(await group.press('resume', id)).toEqual({ ok: true, resumed: false })
  expect(group.posted).toEqual([])
  expect((await group.routes.post('resume', { sessionId: 'nope' })).status).toBe(404)
})

test('a report that the tool call never delivered is posted by Resume', async () => {
  const group = await startGroup(solo())
  group.agent.ctx.on('tools/post-execute', async () => ({ kind: 'block', feedback: [{ type: 'text', text: 'Lost' }] }))
  expect(await group.ask()).toMatchObject({ isError: true })
  await group.press('resume', (await group.card()).run.consultationId)
  await group.settle()
  expect(group.speakers).toEqual(['Ann', 'synthesis'])
  expect(group.posted).toHaveLength(1)
})
