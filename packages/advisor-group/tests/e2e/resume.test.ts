import { appendFileSync, globSync } from 'node:fs'
import { join } from 'node:path'
import { zstdCompressSync } from 'node:zlib'
import { expectSessionSurvivesRemoval, useBrowser, useHost } from '@dsh-confer/testkit/e2e'
import { expect, test } from 'vitest'
import { ADVISED, ADVISORS, buttonOf, call, cardOf, QUESTION, ROW, script, seeStatus } from './script.ts'
import { speakers, UNADVISED } from './script.ts'

const EARLIER_TYPES = ['start', 'message', 'delta', 'end', 'resume'].map((name) => `advisor-group/${name}`)

const host = useHost({
  plugins: ['advisor-group'],
  patch: [{ id: ROW, config: { advisors: ADVISORS, remember: false, discussion: { maxRounds: 1 } } }],
})
const inBrowser = useBrowser(host)

/** Starts a consultation in which Ada has answered and Ben is in the middle of a sentence. */
async function leaveBenTalking(app, line = '@advisors may I run the migration?', earlierSession) {
  host.model.use(script({ Ada: 'Ada spoke before the break.', Ben: { text: 'Ben was saying', hang: true } }))
  const sessionId = await app.open(earlierSession)
  await app.send(line)
  await cardOf(app).getByText('Ben was saying').waitFor()
  await seeStatus(app, 'LIVE')
  return sessionId
}

async function expectResumeToFinishOnce(app, sessionId) {
  const release = Promise.withResolvers()
  host.model.use(script({ Ben: { text: 'Ben starts again and ends.', gate: release.promise } }))
  const pressed = () => app.requests.filter((url) => /advisor-group\/(resume|stop)/.test(url)).length
  const pressedBefore = pressed()

  await buttonOf(app, 'Resume').dblclick({ delay: 100 })
  await cardOf(app).getByText('Ben starts').waitFor()
  release.resolve()
  await seeStatus(app, 'DONE')
  await app.see(ADVISED)

  expect(pressed() - pressedBefore).toBe(1)
  expect(speakers(host.model)).toEqual(['Ben', 'Cy', 'synthesis', 'primary'])
  expect(host.model.requests[0].userText).toContain('Ada spoke before the break.')
  expect(await cardOf(app).innerText()).toMatch(/Ada spoke before[^]+Ben starts again and ends[^]+3 of 3 advisors/)
  expect(await cardOf(app).innerText()).not.toContain('Ben was saying')

  // A second tab may still show Resume.
  const [, consultationId] = /sessionId "([\w-]+)"/.exec(host.model.requests.at(-1).userText)
  const again = await host.routes('advisor-group').post('resume', { sessionId: consultationId })
  expect(again.body).toMatchObject({ resumed: false })
  await host.rpc.prompt(sessionId, 'Thanks')
  expect(host.model.requests.at(-1).allText.match(/Split the migration\./g)).toHaveLength(1)
  expect(app.errors).toEqual([])
}

test(
  'Stop in the card ends the call but not the Turn, and Resume goes on from there',
  inBrowser(async (app) => {
    const sessionId = await leaveBenTalking(app)

    await buttonOf(app, 'Stop').click()

    await app.see(UNADVISED)
    await seeStatus(app, 'STOPPED')
    expect(host.model.requests.at(-1).toolResults[0].text).toContain('The user stopped the consultation')
    await expect.poll(() => host.model.requests[2].aborted).toBe(true)
    await expectResumeToFinishOnce(app, sessionId)
  }),
)

test(
  'Stop in the host leaves a consultation that resumes',
  inBrowser(async (app) => {
    const sessionId = await leaveBenTalking(app)

    await app.pressStop()

    await seeStatus(app, 'STOPPED')
    await expect.poll(() => host.model.requests[2].aborted).toBe(true)
    expect(speakers(host.model)).toEqual(['primary', 'Ada', 'Ben'])
    await expectResumeToFinishOnce(app, sessionId)
  }),
)

test(
  '/advisors shows its card in a new session, and stops and resumes too',
  inBrowser(async (app) => {
    const sessionId = await leaveBenTalking(app, `/advisors ${QUESTION}`)

    await buttonOf(app, 'Stop').click()

    await seeStatus(app, 'STOPPED')
    expect(speakers(host.model)).toEqual(['Ada', 'Ben'])
    await expectResumeToFinishOnce(app, sessionId)
  }),
)

test(
  'a failed synthesis is retried alone, and its card catches up when the agent does that',
  inBrowser(async (app) => {
    host.model.use(script({ synthesis: { error: { status: 400, message: 'No such model' } } }))
    const sessionId = await app.open()
    const turn = await host.rpc.prompt(sessionId, '@advisors may I run the migration?')
    await seeStatus(app, 'FAILED')
    await buttonOf(app, 'Retry synthesis').waitFor()

    const retry = { toolCalls: [call('ask_advisors', { sessionId: turn.toolResults[0].meta.sessionId })] }
    host.model.use(script({ primary: ({ toolResults }) => (toolResults.length > 0 ? ADVISED : retry) }))
    await host.rpc.prompt(sessionId, 'Try again')

    const statuses = () => app.openRuns().then(() => cardOf(app).locator('.ag-status').allInnerTexts())
    await expect.poll(statuses).toEqual(['DONE', 'DONE'])
    expect(speakers(host.model)).toEqual(['primary', 'synthesis', 'primary'])
  }),
)

test(
  'after kill -9 no card says LIVE, and Resume goes on from the last finished answer',
  inBrowser(async (app) => {
    // DSH 0.2 takes a session that crashed in its first Turn for a blank one, and opens a new one in its place.
    const sessionId = await host.rpc.createSession()
    await host.rpc.prompt(sessionId, 'Hello')
    await leaveBenTalking(app, undefined, sessionId)

    await host.kill()
    await seeStatus(app, 'NO SIGNAL')
    await app.see('Reload the page')
    // DSH 0.2.1 blanks a tab that is open while it starts, with or without plugins.
    if (host.line === '0.2') await app.page.goto('about:blank')
    await host.start()
    if (host.line === '0.1') await seeStatus(app, 'INTERRUPTED')
    await app.open(sessionId)

    await seeStatus(app, 'INTERRUPTED')
    expect(await cardOf(app).innerText()).not.toContain('LIVE')
    await expectResumeToFinishOnce(app, sessionId)
  }),
)

test(
  'a session with the events of dsh-advisor-group opens and goes on',
  inBrowser(async (app) => {
    host.model.use(() => 'An answer from before the switch.')
    const sessionId = await host.rpc.createSession()
    await host.rpc.prompt(sessionId, 'Hello')
    await host.restart()
    const { seq, time } = (await host.rpc.history(sessionId)).at(-1)
    await host.stop()
    const [log] = globSync(join(host.home, 'sessions', '*', `*${sessionId}*`, 'session*.jsonl.zstd'))
    const lines = EARLIER_TYPES.map((type, index) => JSON.stringify({ type, seq: seq + 1 + index, time, data: {} }))
    appendFileSync(log, zstdCompressSync(`${lines.join('\n')}\n`))
    await host.start()

    await app.open(sessionId)

    await app.see('An answer from before the switch.')
    host.model.use(script())
    expect((await host.rpc.prompt(sessionId, '@advisors and now?')).text).toBe(ADVISED)
    const types = (await host.rpc.history(sessionId)).map(({ type }) => type)
    expect(types.filter((type) => type.startsWith('advisor-group/'))).toEqual(EARLIER_TYPES)
    expect(app.errors).toEqual([])
  }),
)

test(
  'a session with a resumed consultation outlives the plugin',
  inBrowser(async (app) => {
    const sessionId = await leaveBenTalking(app, `/advisors ${QUESTION}`)
    await buttonOf(app, 'Stop').click()
    await expectResumeToFinishOnce(app, sessionId)
    expect((await host.rpc.prompt(sessionId, '@advisors once more')).text).toBe(ADVISED)

    await expectSessionSurvivesRemoval(host, { plugin: 'advisor-group', sessionId, app })
  }),
)
