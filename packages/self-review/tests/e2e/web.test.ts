import { expectSessionSurvivesRemoval, until, useBrowser, useHost } from '@dsh-confer/testkit/e2e'
import { expect, test } from 'vitest'
import { CORRECTED, DRAFT, EDIT, fix, FIX, isReview, OK, QUESTION, replies } from '../fixtures.ts'

const MARKUP = '<img src=x onerror="document.title=1">'

const host = useHost({ plugins: ['self-review'] })
const inBrowser = useBrowser(host)

const button = (app, name) => app.page.getByRole('button', { name, exact: true })
const dock = (app) => app.page.locator('[data-confer="self-review"]').getByRole('status')
const pageText = (app) => app.page.locator('body').innerText()
const reviewStarted = () => until('the review to start', () => host.model.requests.find(isReview))

async function open(app, name) {
  await button(app, name).click()
  return app.page.getByRole('dialog')
}

test(
  'a draft is held and corrected, and its original stays hidden until it is asked for',
  inBrowser(async (app) => {
    const verdict = Promise.withResolvers()
    host.model.use(replies(() => verdict.promise, { reasoning: 'Adding up.', text: `${DRAFT} ${MARKUP}` }))
    const sessionId = await app.open()
    await app.send(QUESTION)
    await dock(app).getByText('Checking…').waitFor()
    expect(await pageText(app)).not.toContain('122.50')

    verdict.resolve(fix({ ...EDIT, reason: `${EDIT.reason} ${MARKUP}` }))
    await button(app, 'Corrected').waitFor()
    await dock(app).waitFor({ state: 'detached' })
    expect(await pageText(app)).toContain(CORRECTED)

    await app.open(sessionId)
    await button(app, 'Corrected').waitFor()
    expect(await app.page.content()).not.toContain('122.50')
    const dialog = await open(app, 'Corrected')
    await dialog.getByText(`${EDIT.reason} ${MARKUP}`).waitFor()
    expect([await dialog.locator('del').innerText(), await dialog.locator('ins').innerText()]).toEqual([
      '122.50',
      '132.50',
    ])
    await button(app, 'Original answer').click()
    await dialog.getByText(`${DRAFT} ${MARKUP}`).waitFor()
    expect(await dialog.locator('img').count()).toBe(0)

    const ours = () => app.requests.filter((url) => url.includes('/dsh-self-review/')).length
    const whenIdle = ours()
    await app.page.waitForTimeout(600)
    expect(ours()).toBe(whenIdle)
    expect(app.errors).toEqual([])
  }),
)

test(
  'the marks of a long session show without the pointer, and come in one request',
  inBrowser(async (app) => {
    host.model.use(replies(FIX))
    const sessionId = await host.rpc.createSession()
    for (let turn = 0; turn < 6; turn++) await host.rpc.prompt(sessionId, QUESTION)

    await app.open(sessionId)

    await expect.poll(() => button(app, 'Corrected').count()).toBe(6)
    const isOpaque = (mark) => mark.checkVisibility({ opacityProperty: true })
    expect(await button(app, 'Corrected').first().evaluate(isOpaque)).toBe(true)
    expect(app.requests.filter((url) => /dsh-self-review\/(marks|read-many)/.test(url))).toHaveLength(1)
  }),
)

test(
  'Show now releases the draft, Stop keeps it readable, and the command switches the session off',
  inBrowser(async (app) => {
    host.model.use(replies({ hang: true }))
    const sessionId = await app.open()
    await app.send(QUESTION)
    await button(app, 'Show now').click()
    await app.see(DRAFT)
    await button(app, 'Not checked: shown early').waitFor()

    await app.setLocale('zh')
    host.model.use(replies({ hang: true }, `Second try. ${DRAFT} ${MARKUP}`))
    await app.send(QUESTION)
    await dock(app).getByText('自检中').waitFor()
    await app.pressStop()
    await (await open(app, '查看')).getByText(`Second try. ${DRAFT} ${MARKUP}`).waitFor()
    await app.page.keyboard.press('Escape')
    await button(app, '丢弃').click()
    await dock(app).waitFor({ state: 'detached' })

    await app.send('/self-review off')
    await app.see('Self-review is off for this session.')
    host.model.use(replies(FIX))
    expect((await host.rpc.prompt(sessionId, QUESTION)).text).toBe(DRAFT)
    expect(app.errors).toEqual([])
  }),
)

test(
  'the settings page picks a reviewer and observe mode, which apply at once',
  inBrowser(async (app) => {
    const verdict = Promise.withResolvers()
    host.model.use(replies(() => verdict.promise))
    await app.open()
    const page = await app.openSettings('Self-review')
    const wanted = { mode: 'observe', reviewModel: 'deepseek-official/deepseek-v4-pro' }
    for (const [key, value] of Object.entries(wanted)) {
      await page.locator(`[data-setting="${key}"] select`).selectOption(value)
    }
    await expect.poll(() => host.rpc.settings('self-review')).toMatchObject(wanted)
    await app.closeSettings()

    await app.send(QUESTION)
    await app.see(DRAFT)
    await app.see('Checking…')
    verdict.resolve(FIX)
    await app.see(EDIT.reason)
    expect(await (await open(app, 'Would correct')).locator('ins').innerText()).toBe('132.50')
    expect((await reviewStarted()).model).toBe('deepseek-v4-pro')
    await host.rpc.resetSettings('self-review')
    expect(app.errors).toEqual([])
  }),
)

test.each(['minimal', host.line === '0.2' ? 'ptc' : 'code'])(
  'under the %s preset it reviews on the model now selected',
  async (preset) => {
    host.model.use(replies(FIX))
    const sessionId = await host.rpc.createSession({ preset })
    for (const model of ['deepseek-v4-pro', host.defaultModel]) {
      await host.rpc.selectModel(sessionId, { provider: 'deepseek-official', model })
      expect((await host.rpc.prompt(sessionId, QUESTION)).text).toBe(CORRECTED)
      const review = host.model.requests.findLast(isReview)
      expect(review).toMatchObject({ model, userText: expect.stringContaining(`<request>\n${QUESTION}\n</request>`) })
    }
  },
)

test(
  'marks and held text outlast a killed host, and the session outlasts the plugin',
  inBrowser(async (app) => {
    host.model.use(replies(OK))
    const sessionId = await host.rpc.createSession()
    await host.rpc.prompt(sessionId, QUESTION)
    host.model.use(replies({ hang: true }, `Before the crash. ${DRAFT}`))
    await host.rpc.send(sessionId, QUESTION)
    await reviewStarted()
    await host.kill()
    await host.start()

    await app.open(sessionId)
    await button(app, 'Checked').waitFor()
    await (await open(app, 'Read it')).getByText('Before the crash.').waitFor()

    await app.page.keyboard.press('Escape')

    host.model.use(replies(FIX))
    expect((await host.rpc.prompt(sessionId, QUESTION)).text).toBe(CORRECTED)
    await button(app, 'Read it').waitFor({ state: 'detached' })
    await expectSessionSurvivesRemoval(host, { plugin: 'self-review', sessionId, app })
  }),
)
