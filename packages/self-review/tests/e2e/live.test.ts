import { expectSessionSurvivesRemoval, useBrowser, useHost } from '@dsh-confer/testkit/e2e'
import { beforeAll, expect, test } from 'vitest'
import { CORRECTED, DRAFT, EDIT, fix, FIX, isReview, OK, QUESTION, replies } from '../fixtures.ts'

const host = useHost({ plugins: ['self-review'] })
const inBrowser = useBrowser(host)
const button = (app, name) => app.page.getByRole('button', { name, exact: true })

beforeAll(() => host.rpc.updateSettings('self-review', { mode: 'live' }))

test('a fork of a session that is switched off stays off, and has its own switch', async () => {
  host.model.use(replies(OK))
  const parent = await host.rpc.createSession()
  await host.rpc.command(parent, '/self-review off')
  await host.rpc.prompt(parent, QUESTION)
  const fork = await host.rpc.call(host.line === '0.2' ? 'session/fork' : 'session.fork', { sessionId: parent })
  await host.rpc.command(parent, '/self-review on')

  expect((await host.rpc.command(fork.sessionId, '/self-review')).text).toContain('is off')
})

test(
  'an answer streams and gets its correction, and an objection is sent back',
  inBrowser(async (app) => {
    const [written, verdict] = [Promise.withResolvers(), Promise.withResolvers()]
    host.model.use(replies(() => verdict.promise, { text: DRAFT, gate: written.promise }))
    await app.page.context().grantPermissions(['clipboard-read', 'clipboard-write'])
    const sessionId = await app.open()
    await app.send(QUESTION)
    await app.see('The three orders')
    written.resolve()
    await app.see('Checking…')

    verdict.resolve(FIX)
    await app.see(EDIT.reason)
    await button(app, 'Copy corrected text').click()
    await button(app, 'Copied').waitFor()
    expect(await app.page.evaluate(() => navigator.clipboard.readText())).toBe(CORRECTED)
    expect(await app.page.locator('ins').innerText()).toBe('132.50')
    await button(app, 'This answer has a correction').click()
    await app.page.getByRole('dialog').getByText(CORRECTED, { exact: true }).waitFor()
    await app.page.keyboard.press('Escape')

    const reason = '132.50 × 1.08 = 143.10'
    const withTax = `With tax it is 142.10. ${CORRECTED} So you pay 142.10.`
    host.model.use(replies(fix({ find: '142.10', replace: '143.10', reason }), withTax))
    await app.send('And with 8% tax?')
    await button(app, 'The reviewer objects').waitFor()
    await app.see(reason)
    expect(host.model.requests.find((request) => !isReview(request)).userText).toContain(EDIT.reason)

    host.model.use(replies(OK, 'It is 143.10.'))
    await button(app, 'Send back').click()
    await app.see('It is 143.10.')
    expect(host.model.requests[0].userText).toContain(reason)
    expect(await app.unreadableWhenNarrow()).toEqual([])
    expect(app.errors).toEqual([])
    await expectSessionSurvivesRemoval(host, { plugin: 'self-review', sessionId, app })
  }),
)
