import { expectSessionSurvivesRemoval, useBrowser, useHost } from '@dsh-confer/testkit/e2e'
import { expect, test } from 'vitest'
import { calling, gateOn, obedient, questionIn } from '../script.ts'
import { sessionsOn } from './sessions.ts'

const MARKUP = '<img src=x onerror="window.marked=1">'
const IN_TITLE = '<img src=title>'
const ANSWER = `Parcels are collected on **weekdays at 15:30**.\n\n- Saturdays cost extra\n- ${MARKUP}`
const QUESTION = 'When does the courier collect parcels?'

const host = useHost({ plugins: ['swarm'] })
const inBrowser = useBrowser(host)
const { session, ask, call } = sessionsOn(host)

const cardOf = (app, name = 'Ask a session') => app.page.getByRole('group', { name, exact: true }).last()
const stage = (app, name) => app.page.locator(`[data-stage="${name}"]`).filter({ visible: true }).last()
const numberIn = async (locator) => Number(/\d+/.exec(await locator.innerText())[0])
/** A message that the user did not write, as each host line shows it without a click. */
const seeMessage = (app, kind, name, line) =>
  app.see(host.line === '0.2' ? `${kind} from ${name} ${line}` : `${name}: ${line}`)
const use = (special = () => undefined) =>
  host.model.use(obedient((request) => (request.toolResults.length > 0 ? 'Done.' : special(request))))

async function inEachLook(app, name) {
  await app.screenshot(`swarm-${name}-light`)
  await app.setTheme('dark')
  await app.setLocale('zh')
  await app.screenshot(`swarm-${name}-dark-zh`)
  await app.setLocale('en')
  await app.setTheme('light')
}

test(
  'the card goes from delivered to working to answered, and the target shows who asked',
  inBrowser(async (app) => {
    const [work, answer] = [gateOn('own work'), gateOn(QUESTION, ANSWER)]
    use((request) => work.script(request) ?? answer.script(request))
    const courier = await session(`Courier contract ${IN_TITLE}`, { permission: 'danger-full-access' })
    const checkout = await session(`Checkout page ${IN_TITLE}`)
    await host.rpc.send(courier, 'Do your own work')
    await app.open(checkout)
    await app.send(calling('ask_session', { target: 'courier', question: QUESTION }))

    await stage(app, 'delivered').getByRole('button', { name: 'Withdraw' }).waitFor()
    await app.screenshot('swarm-delivered')
    work.open()
    await stage(app, 'working').getByText('Read-only', { exact: true }).waitFor()
    await cardOf(app)
      .getByRole('button', { name: `Courier contract ${IN_TITLE}` })
      .click()
    await app.see('Answering a question from')
    await seeMessage(app, 'Question', `Checkout page ${IN_TITLE}`, QUESTION)
    expect(await app.unreadableWhenNarrow()).toEqual([])
    await app.screenshot('swarm-target-working')
    answer.open()
    await app.see(`Asked by Checkout page ${IN_TITLE}`)
    await app.screenshot('swarm-target-answered')
    await app.page.getByRole('button', { name: 'Asked by Checkout page' }).click()

    await app.see('Done.')
    await app.openRun(`Asked Courier contract ${IN_TITLE}`)
    const card = cardOf(app)
    expect(await stage(app, 'done').locator('strong').innerText()).toBe('weekdays at 15:30')
    expect(await card.innerText()).toContain(MARKUP)
    expect(await card.locator('img').count()).toBe(0)
    await card.getByText('Delivery details').click()
    expect(await app.page.getByText('weekdays at 15:30').filter({ visible: true }).count()).toBe(1)
    await card.getByText(courier).waitFor()
    await inEachLook(app, 'answered')

    const ours = () => app.requests.filter((url) => url.includes('/dsh-swarm/'))
    const before = ours()
    await app.page.waitForTimeout(1000)
    expect(ours()).toEqual(before)
    expect(app.errors).toEqual([])
  }),
)

test(
  'a target that is already running shows a question as it queues, and as it is taken',
  inBrowser(async (app) => {
    const [work, answer] = [gateOn('own work'), gateOn(QUESTION)]
    use((request) => work.script(request) ?? answer.script(request))
    const [busy, asker] = [await session('Depot east'), await session('Dispatch')]
    await session('Depot west')
    await host.rpc.send(busy, 'Do your own work')
    await app.open(busy)
    await app.see('Do your own work')
    await call(asker, 'ask_sessions', { targets: [busy, 'Depot'], question: QUESTION, detach: true })

    await app.page.getByRole('status').filter({ hasText: 'A question is queued from' }).getByText(QUESTION).waitFor()
    await app.screenshot('swarm-target-queued')
    work.open()
    await app.see('Answering a question from')
    answer.open()
    await app.page.getByRole('button', { name: 'Asked by Dispatch' }).click()
    await app.see('Noted the posted answer.')
    await app.see('Not asked: Depot.')
    await app.openRun('Asked Depot east')
    await cardOf(app, 'Ask sessions').getByRole('button', { name: 'Depot west' }).waitFor()
    await app.screenshot('swarm-ambiguous')
    expect(app.errors).toEqual([])
  }),
)

test(
  'a queued question can be withdrawn, and a detached one is followed after its Turn',
  inBrowser(async (app) => {
    const work = gateOn('own work')
    use(work.script)
    const [busy, asker] = [await session('Warehouse'), await session('Returns')]
    await host.rpc.send(busy, 'Do your own work')
    await app.open(asker)
    await ask(asker, { target: 'Warehouse', question: 'Is aisle 4 free?', detach: true })
    await app.openRun('Asked Warehouse · waiting')
    await cardOf(app).getByRole('button', { name: 'Withdraw' }).click()
    await stage(app, 'withdrawn').waitFor()

    const targets = ['Warehouse', 'Nobody']
    await call(asker, 'ask_sessions', { targets, question: 'Is aisle 5 free?', detach: true })
    await app.openRun('Asked Warehouse · waiting')
    await stage(app, 'delivered').waitFor()
    work.open()
    await cardOf(app, 'Ask sessions').getByText('Re: Is aisle 5 free?').waitFor()
    await app.see('Noted the posted answer.')
    await seeMessage(app, 'Reply', 'Warehouse', 'Re: Is aisle 5 free?')
    await cardOf(app, 'Ask sessions').getByText('Delivery details').click()
    await cardOf(app, 'Ask sessions').getByText('Yes', { exact: true }).waitFor()
    await app.screenshot('swarm-detached')
    expect(host.model.requests.map(questionIn).filter(Boolean)).toEqual(['Is aisle 5 free?'])
    expect(app.errors).toEqual([])
  }),
)

test(
  'Stop keeps the answer that had come, also after a reload, and long names stay apart on a phone',
  inBrowser(async (app) => {
    use()
    const names = ['Invoices of the depot in the far east', 'Invoices of the depot in the far west']
    const [east, west] = [await session(names[0]), await session(names[1], { says: 'I am slow' })]
    const asker = await app.open()
    use((request) => questionIn(request) && request.allText.includes('I am slow') && { hang: true })
    await app.send(calling('ask_sessions', { targets: [east, west], question: 'Any overdue?' }))
    await stage(app, 'done').waitFor()
    await stage(app, 'working').waitFor()

    await app.pressStop()

    await stage(app, 'interrupted').waitFor()
    await app.see('Re: Any overdue?')
    await app.open(asker)
    await stage(app, 'done').getByText('Re: Any overdue?').waitFor()
    await stage(app, 'interrupted').getByText('Stopped before the answer came.').waitFor()
    expect(await app.page.locator('body').innerText()).not.toContain('aborted')
    expect(await app.unreadableWhenNarrow()).toEqual([])
    await host.rpc.cancel(west)
    expect(app.errors).toEqual([])
  }),
)

test(
  'the packed index worker finds candidates, shown with their reasons',
  inBrowser(async (app) => {
    use()
    await session(`Monday chores ${IN_TITLE}`, {
      says: `Invoices went out twice because the webhook retried. ${MARKUP}`,
    })
    await session('周末杂事', { says: '蓝牙配对失败是因为固件的广播间隔太长。' })
    const asker = await session('Support')
    await app.open(asker)
    await host.routes('dsh-swarm').post('index/rebuild', {})
    await call(asker, 'list_sessions', { limit: 3 })
    await ask(asker, { question: 'Why does a webhook retry send an invoice twice?' })

    await app.openRun('Looked for a session that may know')
    const first = cardOf(app).getByRole('listitem').first()
    expect(await first.innerText()).toMatch(/^Monday chores <img src=title>[^]+Matches .*webhook[^]+<img src=x/)
    if (host.line === '0.2') {
      await app.page.locator('[data-turn-process="2"]').click()
      await app.page.getByRole('button', { name: 'Called tools' }).click()
    }
    await cardOf(app, 'Sessions').getByText('Show sessions').click()
    expect(await app.unreadableWhenNarrow()).toEqual([])
    await inEachLook(app, 'candidates')
    expect((await ask(asker, { question: '蓝牙为什么配对失败？' })).sessions[0].name).toBe('周末杂事')
    expect(host.model.requests.filter(questionIn)).toEqual([])
    expect(app.errors).toEqual([])
  }),
)

test(
  'the roles list follows the host, tells namesakes apart and loses no edit, and ask_result shows its questions',
  inBrowser(async (app) => {
    use()
    const [twin, other] = [await session('Twin'), await session('Twin')]
    const routes = host.routes('dsh-swarm')
    const roles = async () => (await routes.get('roles')).body.roles.map(({ name, duty }) => [name, duty])
    await ask(twin, { target: other, question: 'Who files the returns?' })
    await call(twin, 'ask_result', {})
    await app.open(twin)
    if (host.line === '0.2') {
      await app.page.locator('[data-turn-process]').last().click()
      await app.page.getByRole('button', { name: 'Called tools' }).last().click()
    }
    await cardOf(app, 'Earlier asks').getByText('Who files the returns?', { exact: true }).first().waitFor()
    await app.screenshot('swarm-ask-result')

    let dialog = await app.openSettings('Swarm')
    const options = dialog.getByRole('option', { name: /^Twin · / })
    await expect.poll(async () => new Set(await options.allInnerTexts()).size).toBe(2)
    await routes.post('roles', { sessionId: twin, name: 'Clerk' })
    await dialog.getByLabel('Duty of Twin').fill('Files the returns')
    await app.closeSettings()
    await expect.poll(roles).toEqual([['Clerk', 'Files the returns']])

    dialog = await app.openSettings('Swarm')
    await dialog.getByRole('combobox', { name: 'Give a session a role…' }).selectOption(other)
    await dialog.getByLabel('Role name of Twin').last().fill('clerk')
    await app.closeSettings()
    await app.see('Another session has that name')
    await app.screenshot('swarm-role-not-saved')
    await routes.post('roles/remove', { sessionId: twin })
  }),
)

test(
  'settings give a session a role, which then names it, Status and Usage keep up, and the session outlives the plugin',
  inBrowser(async (app) => {
    use()
    const [ledger, asker] = [await session(`Ledger cleanup ${IN_TITLE}`), await session('Month end')]
    await app.open(asker)
    const dialog = await app.openSettings('Swarm')
    await dialog.getByText('Who answers by default').waitFor()
    await dialog.getByRole('combobox', { name: 'Give a session a role…' }).selectOption(ledger)
    await dialog.getByLabel('Role name of Ledger cleanup').fill('Accountant')
    await dialog.getByLabel('Duty of Ledger cleanup').fill('Knows the tax rules')
    await dialog.getByLabel('Duty of Ledger cleanup').press('Enter')
    await dialog.getByText('Not saved').waitFor({ state: 'hidden' })
    expect(await dialog.innerText()).toContain(`Ledger cleanup ${IN_TITLE}`)
    await dialog.getByRole('button', { name: 'Rebuild the index' }).click()
    const indexedBefore = await numberIn(dialog.getByRole('status').getByText('Sessions indexed'))
    const indexedShown = () => numberIn(dialog.locator('.cf-row').getByText('Sessions indexed'))
    await expect.poll(indexedShown, { timeout: 30_000 }).toBe(indexedBefore)
    const asksShown = async () => Number(await dialog.locator('.cf-scores dd').first().innerText())
    const asksBefore = await asksShown()
    await ask(await session('Latecomer'), { target: asker, question: 'Open?', via: 'copy' })
    await expect.poll(asksShown, { timeout: 30_000 }).toBe(asksBefore + 1)
    await host.routes('dsh-swarm').post('index/rebuild', {})
    await expect.poll(indexedShown, { timeout: 30_000 }).toBe(indexedBefore + 1)
    for (const [label, typed] of Object.entries({
      'Token cap per Turn': '900,000',
      'Token cap per day': '８０００００',
    })) {
      await dialog.getByLabel(label).fill(typed)
      await dialog.getByLabel(label).press('Enter')
    }
    const caps = async () => (await host.routes('dsh-swarm').get('usage')).body.caps
    await expect.poll(caps).toEqual({ perTurn: 900_000, perDay: 800_000 })
    await dialog.getByText('Recent decisions').click()
    await inEachLook(app, 'settings-roles')
    await app.closeSettings()

    const { asks } = await ask(ledger, { target: 'Month end', question: 'Closed?' })
    expect(asks).toMatchObject([{ askerName: 'Accountant' }])
    expect((await ask(asker, { target: 'accountant', question: 'VAT?' })).asks).toMatchObject([
      { targetSessionId: ledger, answer: 'Re: VAT?' },
    ])
    expect(app.errors).toEqual([])
    await expectSessionSurvivesRemoval(host, { plugin: 'swarm', sessionId: asker, app })
  }),
)
