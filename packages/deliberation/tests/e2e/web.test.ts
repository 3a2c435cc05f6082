import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { expectSessionSurvivesRemoval, until, useBrowser, useHost } from '@dsh-confer/testkit/e2e'
import { expect, onTestFinished, test } from 'vitest'
import { alternative, audit, call, childRequests, deliberate, deliberation, finding, masked } from '../script.ts'
import { packet, primaryRequests, REASONING, script } from '../script.ts'

const LINE = 'return subtotal > FREE_FROM ? 0 : 4.9'
const MARKUP = '<img src=x onerror="window.hacked=1">'
const READ = { reasoning: REASONING, toolCalls: [call('read', { file_path: 'shipping.js' })] }
const BACKED = finding({
  certainty: 'certain',
  content: 'The comparison is strict, so an order of exactly `50.00` pays.',
  evidence: { quote: LINE, source: 'shipping.js' },
})
const UNBACKED = finding({
  certainty: 'certain',
  content: `The fix breaks the tests. ${MARKUP}`,
  evidence: { quote: `3 tests failed ${MARKUP}` },
})

const host = useHost({ plugins: ['deliberation'], files: { 'shipping.js': `${LINE}\n` } })
const inBrowser = useBrowser(host)
const cardOf = (app, name = 'Deliberation') => app.page.getByRole('group', { name, exact: true })

async function inEachLook(app, name) {
  await app.screenshot(`deliberation-${name}-light`)
  await app.setTheme('dark')
  await app.setLocale('zh')
  await app.screenshot(`deliberation-${name}-dark-zh`)
  await app.setLocale('en')
  await app.setTheme('light')
}

test(
  'the card shows each branch live, then findings with receipts, and opens a child',
  inBrowser(async (app) => {
    const release = Promise.withResolvers()
    const replies = {
      'independent-alternative': { error: { status: 400, message: 'No such model' } },
      'trajectory-audit': { text: packet('trajectory-audit', BACKED, UNBACKED), gate: release.promise },
      'masked-review': packet('masked-review', finding({ kind: 'suggestion', content: 'Test 49.99 and 50.00.' })),
    }
    const branches = [audit({ label: 'Refute rounding', capability: 'read-only' }), masked(), alternative()]
    host.model.use(script([READ, deliberate(...branches)], (role) => replies[role]))
    const sessionId = await app.open()
    await app.send('Why was shipping charged?')

    const card = cardOf(app)
    await card.getByText('Test 49.99 and 50.00.').waitFor()
    await card.getByText('HTTP 400').waitFor()
    // Last: until the others end, they may be writing too.
    await card.getByText('Writing').waitFor()
    await app.screenshot('deliberation-card-live')
    release.resolve()
    await app.see('Done.')

    await app.open(sessionId)
    for (const text of ['The comparison is strict', 'Test 49.99 and 50.00.', 'No such model']) await app.see(text)
    expect(await app.unreadableWhenNarrow()).toEqual([])
    await app.openRun('Deliberation · 3 findings · 1 of 3 failed')
    const [backed, unbacked] = [0, 1].map((n) =>
      card.getByRole('region', { name: 'Possible errors' }).locator('li').nth(n),
    )
    expect(await backed.innerText()).toMatch(/Quote found in the read result of turn 1, step 1\s+Certain/)
    expect(await unbacked.innerText()).toMatch(/Quote not found[^]+Likely\s+Unverified/)
    expect(await unbacked.innerText()).toContain(MARKUP)
    expect(await card.locator('img').count()).toBe(0)
    expect(await card.getByRole('list', { name: 'Branches' }).innerText()).toContain(`same (${host.defaultModel})`)
    expect(await app.unreadableWhenNarrow()).toEqual([])
    await inEachLook(app, 'card')

    await card.getByRole('button', { name: 'Open session' }).first().click()
    await app.see('You are a second opinion.')
    expect(app.errors).toEqual([])
  }),
)

test(
  'Stop ends the branches, the card says so, and the next Turn works',
  inBrowser(async (app) => {
    host.model.use(script([deliberate(audit(), alternative())], () => ({ reasoning: 'Hmm', hang: true })))
    const sessionId = await app.open()
    await app.send('Think hard')
    await expect.poll(() => cardOf(app).getByText('Thinking').count()).toBe(2)

    await app.pressStop()

    await app.openRun('Deliberation · Stopped')
    await expect.poll(() => cardOf(app).getByText('Stopped', { exact: true }).count()).toBe(2)
    await until('the requests to end', () => childRequests(host.model).every(({ aborted }) => aborted))
    expect((await host.rpc.prompt(sessionId, 'Never mind')).text).toBe('Done.')
  }),
)

test(
  '/deliberate reviews the last Turn on the model selected since',
  inBrowser(async (app) => {
    host.model.use(script([READ], (role) => packet(role, BACKED)))
    const sessionId = await app.open()
    await host.rpc.prompt(sessionId, 'Why was shipping charged?')
    await host.rpc.selectModel(sessionId, { provider: 'deepseek-official', model: 'deepseek-v4-pro' })

    await app.send('/deliberate the boundary')

    await cardOf(app, 'Review of the last turn').getByText('Quote found').waitFor()
    await app.see('with your next message')
    await inEachLook(app, 'command')
    expect(childRequests(host.model)).toMatchObject([{ model: 'deepseek-v4-pro' }])
    await host.rpc.prompt(sessionId, 'Fix that')
    expect(primaryRequests(host.model).at(-1).userText).toContain('The comparison is strict')
  }),
)

test(
  'automatic review is switched on in settings, and each outcome shows under its answer',
  inBrowser(async (app) => {
    const release = Promise.withResolvers()
    const sessionId = await app.open()
    onTestFinished(() => host.rpc.resetSettings('tool-deliberation'))
    const page = await app.openSettings('Deliberation')
    await page.getByRole('switch', { name: 'Review each turn' }).click()
    await until('the setting', async () => (await host.rpc.settings('tool-deliberation')).autoReview.enabled)
    await inEachLook(app, 'settings')
    const routes = page.getByRole('group', { name: 'Routes' })
    await routes.getByRole('button', { name: 'same', exact: true }).click()
    await routes.getByRole('combobox', { name: 'Model' }).selectOption('deepseek-official/deepseek-v4-pro')
    await expect
      .poll(async () => (await host.rpc.settings('tool-deliberation')).routes)
      .toMatchObject([{ name: 'same', provider: 'deepseek-official', model: 'deepseek-v4-pro' }])
    await app.screenshot('deliberation-routes')
    await app.closeSettings()

    host.model.use(
      script([READ, 'It is rounding.', 'It is the comparison.'], (role) => ({
        text: packet(role, BACKED),
        gate: release.promise,
      })),
    )
    await app.send('Why was shipping charged?')
    await app.see('Reviewing this turn')
    await app.screenshot('deliberation-dock')
    release.resolve()
    await app.see('It is the comparison.')
    await app.page.getByRole('button', { name: 'Review: 1 finding' }).waitFor()
    await app.open(sessionId)
    await app.see('It is rounding.')
    const findingInView = app.page.getByText('The comparison is strict').filter({ visible: true })
    await expect.poll(() => findingInView.count()).toBe(1)
    await app.page.getByRole('button', { name: 'Review: 1 finding' }).click()
    await app.page.getByRole('dialog', { name: 'Automatic review' }).getByText('Quote found').waitFor()
    await inEachLook(app, 'dialog')
    await app.page.keyboard.press('Escape')

    host.model.use(script([READ], () => ({ hang: true })))
    await app.send('Look again')
    await app.page.getByRole('button', { name: 'Skip', exact: true }).click()
    await app.see('Review stopped')

    host.model.use(script([{ toolCalls: [call('grep', { pattern: 'x'.repeat(70_000) })] }]))
    await host.rpc.prompt(sessionId, 'Search')
    await app.see('Review skipped')
    await app.screenshot('deliberation-marks')
    await app.see('the limit is 65536')

    // The reply to a review fails, and an observed review has no reply at all.
    host.model.use(
      script([READ, 'It is the tax.', { error: { status: 400 } }], (role) => packet(role, BACKED, UNBACKED)),
    )
    await host.rpc.prompt(sessionId, 'And the tax?')
    await app.line('Review: 2 findings').getByText('The fix breaks the tests.').waitFor()
    await app.see('It is the tax.')
    await host.rpc.updateSettings('tool-deliberation', { autoReview: { publish: 'observe-only' } })
    host.model.use(script([READ]))
    await host.rpc.prompt(sessionId, 'Once more')
    await app.line('observed only').getByText('The boundary is off.').waitFor()
    expect(await app.unreadableWhenNarrow()).toEqual([])

    const ours = () => app.requests.filter((url) => url.includes('/dsh-deliberation/')).length
    const before = ours()
    await app.page.waitForTimeout(1000)
    expect(ours()).toBe(before)
  }),
)

test('under the minimal preset a read-only branch reasons without tools, on the model now selected', async () => {
  const sessionId = await host.rpc.createSession({ preset: 'minimal' })
  await host.rpc.selectModel(sessionId, { provider: 'deepseek-official', model: host.defaultModel })
  host.model.use(script(['Hello.', deliberate(alternative({ capability: 'read-only' }))]))
  await host.rpc.prompt(sessionId, 'Hi')
  await host.rpc.selectModel(sessionId, { provider: 'deepseek-official', model: 'deepseek-v4-pro' })

  const turn = await host.rpc.prompt(sessionId, 'Deliberate')

  expect(JSON.parse(turn.toolResults[0].text).branches).toMatchObject([{ stopReason: 'completed' }])
  expect(childRequests(host.model)).toMatchObject([{ model: 'deepseek-v4-pro', toolNames: [] }])
})

test(
  'under the code preset a branch can read but not write, and the card still shows',
  inBrowser(async (app) => {
    const code = `return await tools.deliberate(${JSON.stringify(deliberation(audit({ capability: 'read-only' })))})`
    const tries = [call('read', { file_path: 'shipping.js' }), call('write', { file_path: 'made.txt', content: 'x' })]
    host.model.use(
      script([{ toolCalls: [call('run_code', { code, description: 'Deliberate' })] }], (role, { toolResults }) =>
        toolResults.length > 0 ? packet(role, BACKED) : { toolCalls: tries },
      ),
    )
    const sessionId = await app.open(await host.rpc.createSession({ preset: host.line === '0.2' ? 'ptc' : 'code' }))

    const turn = await host.rpc.prompt(sessionId, 'Deliberate')

    expect(turn.toolResults[0].text).toContain('own-tool-result')
    expect(childRequests(host.model)[0].toolNames.toSorted()).toEqual(['glob', 'grep', 'read'])
    expect(existsSync(join(host.workspace, 'made.txt'))).toBe(false)
    await app.openRun('Deliberation · 1 finding')
    await cardOf(app).getByText('Quote found').waitFor()
  }),
)

test(
  'a crash leaves a stopped card, and the session outlives the plugin',
  inBrowser(async (app) => {
    await host.rpc.updateSettings('tool-deliberation', { autoReview: { enabled: true } })
    host.model.use(script([READ, deliberate(audit())]))
    const sessionId = await app.open()
    await host.rpc.prompt(sessionId, 'Why was shipping charged?')
    host.model.use(script([deliberate(masked())], () => ({ hang: true })))
    await host.rpc.send(sessionId, 'Once more')
    await until('the branch', () => childRequests(host.model)[0])

    await host.kill()
    await host.start()
    await app.open(sessionId)

    await app.openRun('Deliberation · Stopped')
    await app.see('The host ended before this branch did.')
    expect(await cardOf(app).getByText('Stopped', { exact: true }).count()).toBe(1)
    await expectSessionSurvivesRemoval(host, { plugin: 'deliberation', sessionId, app })
  }),
)
