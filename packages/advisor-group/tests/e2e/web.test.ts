import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { basename, join } from 'node:path'
import { zstdDecompressSync } from 'node:zlib'
import { useBrowser, useHost } from '@dsh-confer/testkit/e2e'
import { expect, test } from 'vitest'
import { ADVISED, ADVISORS, buttonOf, call, cardOf, FOLLOW_UP, QUESTION, ROW } from './script.ts'
import { script, seeStatus, speakers, UNADVISED } from './script.ts'

const ASK = '@advisors may I run the migration?'
const MARKUP = '<img src=x onerror="document.title=1">'
/** Not shaped like a key, so that no masking by shape can pass the test. */
const KEY = 'planted-orchid-lantern'

const host = useHost({ plugins: ['advisor-group'], files: { '042.sql': `ALTER TABLE orders; -- ${MARKUP}\n` } })
const inBrowser = useBrowser(host)
const saved = () => host.rpc.settings(ROW)
const pressIn = (scope, name) => scope.getByRole('button', { name, exact: true }).click()

async function configure(config) {
  await host.rpc.resetSettings(ROW)
  await host.rpc.updateSettings(ROW, { remember: false, ...config })
}

async function enter(input, text) {
  await input.fill(text)
  await input.press('Enter')
}

/** Every file in the DSH home but the installed packages, with session logs unpacked frame by frame. */
function filesHolding(text) {
  const walk = (folder) =>
    readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
      if (entry.isDirectory() && entry.name !== 'node_modules') return walk(join(folder, entry.name))
      return entry.isFile() ? [join(folder, entry.name)] : []
    })
  const unpack = (bytes) => {
    if (bytes.length === 0) return ''
    const { buffer, engine } = zstdDecompressSync(bytes, { info: true })
    return buffer + unpack(bytes.subarray(engine.bytesWritten))
  }
  const read = (path) => (path.endsWith('.zstd') ? unpack(readFileSync(path)) : readFileSync(path))
  return walk(host.home)
    .filter((path) => read(path).includes(text))
    .map((path) => basename(path))
}

test(
  'with no advisors, one click in the card makes a panel that works, and settings show the quota',
  inBrowser(async (app) => {
    await configure({})
    host.model.use(script())
    const sessionId = await app.open()
    await host.rpc.prompt(sessionId, ASK)
    await app.see('There are no advisors yet.')

    await pressIn(app.page, 'Create a starter panel')
    await app.see('The advisors are ready.')
    await host.rpc.prompt(sessionId, ASK)

    await app.openRun('3 of 3 advisors')
    await cardOf(app).getByText('3 of 3 advisors answered').waitFor()
    const page = await app.openSettings('Advisor group')
    await app.see('Left today: 49 of 50')
    await enter(page.getByLabel('Consultations per day', { exact: true }), '1')
    await app.see('Left today: 0 of 1')
    await app.closeSettings()
    await host.rpc.prompt(sessionId, ASK)
    await app.see('Today’s quota is used up.')
    expect(app.errors).toEqual([])
  }),
)

test(
  'settings make the starter panel, reorder it, test a host route, and warn of all tools',
  inBrowser(async (app) => {
    await configure({})
    host.model.use(() => 'OK')
    await app.open()
    const page = await app.openSettings('Advisor group')

    await pressIn(page, 'Create a starter panel')
    await page.getByRole('button', { name: /Move.*Skeptic.*up/ }).click()
    await expect
      .poll(async () => (await saved()).advisors.map(({ id }) => id))
      .toEqual(['skeptic', 'analyst', 'pragmatist'])
    host.model.use(() => 'OK')
    await pressIn(page, 'Skeptic')
    await pressIn(page, 'Test connection')
    await app.see('Connected. The model answered.')
    expect(host.model.requests).toMatchObject([{ model: (await saved()).advisors[0].model }])

    const warning = page.getByText('write files and run commands')
    expect(await warning.count()).toBe(0)
    await page.locator('[data-setting="discussion.advisorTools"] select').selectOption('all')
    await warning.waitFor()

    await page.getByRole('button', { name: 'Remove Analyst', exact: true }).dblclick()
    await app.see('Remove Analyst and its settings?')
    expect((await saved()).advisors).toHaveLength(3)
    await pressIn(page, 'Remove')
    await expect.poll(async () => (await saved()).advisors.map(({ id }) => id)).toEqual(['skeptic', 'pragmatist'])

    await page.getByRole('button', { name: 'Reset Advisors', exact: true }).dblclick()
    await app.see('Press again to reset the whole list')
    expect((await saved()).advisors).toHaveLength(2)
    await pressIn(page, 'Press again to reset the whole list')
    await app.see('Create a starter panel')
    expect(app.errors).toEqual([])
  }),
)

test(
  'the card streams, shows tool rows, keeps markup as text, copies, and then goes quiet',
  inBrowser(async (app) => {
    await configure({ advisors: ADVISORS.slice(0, 2) })
    const release = Promise.withResolvers()
    const tries = [call('read', { file_path: '042.sql' }), call('write', { file_path: 'made.txt', content: 'x' })]
    const table = '| Way | Lock |\n|---|---|\n| Split | brief |\n\n```sql\nSET lock_timeout = 1;\n```'
    const Ada = ({ toolResults, userText }) => {
      if (userText.includes(FOLLOW_UP)) return { error: { status: 400, message: 'No such model' } }
      return toolResults.length > 0 ? { reasoning: `I wonder ${MARKUP}`, text: table } : { toolCalls: tries }
    }
    const Ben = { text: ['First half. ', `${MARKUP} [link](javascript:void(0))`], gate: release.promise }
    host.model.use(script({ Ada, Ben }))
    await app.page.context().grantPermissions(['clipboard-read', 'clipboard-write'])
    await app.open()
    await app.send(ASK)

    const card = cardOf(app)
    await card.getByText('First half.').waitFor()
    await seeStatus(app, 'LIVE')
    release.resolve()
    await app.see(ADVISED)
    await app.openRun('2 of 2 advisors · 1 dropped out · 1 dissents')
    await seeStatus(app, 'DONE')
    expect(await app.unreadableWhenNarrow()).toEqual([])

    await card.getByRole('button', { name: /^read.*done$/i }).click()
    await card.getByText(`ALTER TABLE orders; -- ${MARKUP}`).waitFor()
    await card.getByRole('button', { name: /^write.*failed$/i }).waitFor()
    expect(existsSync(join(host.workspace, 'made.txt'))).toBe(false)
    await card.getByText(`I wonder ${MARKUP}`).waitFor()
    await card.getByText(/No answer · .*No such model/).waitFor()
    expect(await card.getByRole('cell').allInnerTexts()).toEqual(['Split', 'brief'])
    expect(await card.locator('pre').innerText()).toContain('SET lock_timeout = 1;')
    expect(await card.innerText()).toContain(`First half. ${MARKUP}`)
    expect(await card.locator('img, a').count()).toBe(0)

    await buttonOf(app, 'Copy as Markdown').click()
    await buttonOf(app, 'Copied').waitFor()
    const copied = (await app.page.evaluate(() => navigator.clipboard.readText())).replaceAll('\r\n', '\n')
    expect(copied).toContain(
      `${QUESTION}\n\n2 of 2 advisors answered · Dropped out: Ada\n\n## Context\n\nTwo replicas.\n\n## Round 1\n\n### Ada\n\n${table}`,
    )
    expect(copied).toMatch(/## Round 2\n\n### Driver[^]+## Synthesis[^]+Ben fears replica lag\.$/)
    expect(copied).not.toContain('I wonder')

    const ours = () => app.requests.filter((url) => url.includes('/advisor-group/')).length
    const before = ours()
    await app.page.waitForTimeout(1000)
    expect(ours()).toBe(before)
    expect(app.errors).toEqual([])
  }),
)

test(
  'a card on the page follows the colour, timestamps and opening chosen in settings',
  inBrowser(async (app) => {
    await configure({ advisors: ADVISORS.slice(0, 1), discussion: { maxRounds: 1 } })
    host.model.use(script())
    await app.open()
    await app.send(`/advisors ${QUESTION}`)
    await app.see(ADVISED)
    // A command's card stays in view, and the report that opens the Turn says what it is.
    await app.see(host.line === '0.2' ? /^Advisor group Split the migration\.$/ : `Advisor group: ${QUESTION}`)
    expect(await app.line('advisors').count()).toBe(0)
    const card = cardOf(app)
    const colour = () => card.locator('.ag-title').evaluate((title) => getComputedStyle(title).color)
    await seeStatus(app, 'DONE')
    const green = await colour()
    expect(await card.locator('time').count()).toBe(3)

    const page = await app.openSettings('Advisor group')
    await page.getByLabel('Screen colour', { exact: true }).selectOption('retro-amber')
    await page.getByRole('switch', { name: 'Show timestamps' }).click()
    await page.getByRole('switch', { name: 'Open cards' }).click()
    await app.closeSettings()

    await card.getByRole('button', { name: QUESTION, expanded: false }).click()
    await card.getByText('Ada would split it.').waitFor()
    expect(await card.locator('time').count()).toBe(0)
    expect(await colour()).not.toBe(green)
  }),
)

test(
  'Resume and the cause of a failure show without a click, however the Turn ended',
  inBrowser(async (app) => {
    await configure({ advisors: ADVISORS, discussion: { maxRounds: 1 } })
    const halfway = { Ada: { error: { status: 400, message: 'No such model' } }, Cy: { text: 'Half of', hang: true } }
    const resume = app.page.getByRole('button', { name: 'Resume', exact: true })
    host.model.use(script(halfway))
    const sessionId = await app.open()
    await app.send(ASK)
    await app.see('Half of')
    await cardOf(app).locator('header').getByRole('button', { name: 'Stop', exact: true }).click()
    await app.see(UNADVISED)

    await app.open(sessionId)
    await app.see('No such model')
    await expect.poll(() => resume.count()).toBe(1)
    expect(await app.line('1 of 3 advisors · stopped').count()).toBe(host.line === '0.2' ? 1 : 0)
    expect(await app.unreadableWhenNarrow()).toEqual([])
    host.model.use(script())
    await resume.click()
    await app.see(ADVISED)
    expect(speakers(host.model)).toEqual(['Ada', 'Cy', 'synthesis', 'primary'])

    // The model ignores the mention, so the command runs inside the Turn, which is then stopped.
    host.model.use(script({ ...halfway, primary: UNADVISED }))
    await app.send(ASK)
    await app.see('Half of')
    await app.pressStop()
    await app.openRun('1 of 3 advisors · stopped')
    await cardOf(app).locator('header').getByRole('button', { name: 'Resume' }).waitFor()
    expect(await resume.count()).toBe(1)
    expect(app.errors).toEqual([])
  }),
)

test('a session link in a question or in advice is only text to an advisor', async () => {
  await configure({ advisors: ADVISORS.slice(0, 2), discussion: { maxRounds: 1 } })
  const other = await host.rpc.createSession()
  host.model.use(script())
  await host.rpc.prompt(other, 'Remember the narwhal')
  const real = `dsh-session:${Buffer.from(JSON.stringify(other)).toString('base64url')}`
  const consult = { toolCalls: [call('ask_advisors', { question: `${QUESTION} See ${real}` })] }
  const primary = ({ toolResults }) => (toolResults.length > 0 ? ADVISED : consult)
  host.model.use(script({ primary, Ada: 'See dsh-session:x' }))

  await host.rpc.prompt(await host.rpc.createSession(), ASK)

  expect(speakers(host.model).join(' ')).toBe('primary Ada Ben synthesis primary')
  const ben = host.model.requests[2]
  expect(ben.toolNames).toContain('read')
  expect(ben.userText).toContain(real)
  expect(ben.userText).toContain('See dsh-session:x')
  expect(host.model.requests.filter(({ allText }) => allText.includes('narwhal'))).toEqual([])
})

test('a call that needs approval is refused, and the advisor goes on', async () => {
  await configure({ advisors: ADVISORS.slice(0, 1), discussion: { maxRounds: 1, advisorTools: 'all' } })
  const wider = { sandbox_permissions: 'danger-full-access', justification: 'To try it' }
  const asking = { toolCalls: [call('write', { file_path: 'approved.txt', content: 'x', ...wider })] }
  host.model.use(script({ Ada: ({ toolResults }) => (toolResults.length > 0 ? 'Split it.' : asking) }))

  const turn = await host.rpc.prompt(await host.rpc.createSession(), ASK)

  expect(turn.text).toBe(ADVISED)
  expect(host.model.requests[2].toolResults).toMatchObject([{ text: expect.stringMatching(/rejected/) }])
  expect(existsSync(join(host.workspace, 'approved.txt'))).toBe(false)
})

test('under the minimal preset an advisor answers without tools', async () => {
  await configure({ advisors: ADVISORS.slice(0, 1), discussion: { maxRounds: 1 } })
  host.model.use(script())

  const turn = await host.rpc.prompt(await host.rpc.createSession({ preset: 'minimal' }), ASK)

  expect(turn.text).toBe(ADVISED)
  expect(host.model.requests[1]).toMatchObject({ system: 'You are Ada.', toolNames: [] })
})

test(
  'under the code preset an advisor gets the read-only tools one by one, and the card shows',
  inBrowser(async (app) => {
    await configure({ advisors: ADVISORS.slice(0, 1), discussion: { maxRounds: 1 } })
    const code = `return await tools.ask_advisors({ question: ${JSON.stringify(QUESTION)} })`
    const consult = { toolCalls: [call('run_code', { code, description: 'Consult' })] }
    host.model.use(script({ primary: ({ toolResults }) => (toolResults.length > 0 ? ADVISED : consult) }))

    await host.rpc.prompt(
      await app.open(await host.rpc.createSession({ preset: host.line === '0.2' ? 'ptc' : 'code' })),
      ASK,
    )

    const web = host.line === '0.2' ? ['web_fetch', 'web_search'] : ['web_search']
    expect(host.model.requests[1].toolNames.toSorted()).toEqual(['glob', 'grep', 'read', ...web])
    await app.openRun('1 of 1 advisors')
    await cardOf(app).getByText('1 of 1 advisors answered').waitFor()
  }),
)

test(
  'a key typed for a custom endpoint reaches that endpoint and the credential store, and nothing else',
  inBrowser(async (app) => {
    await configure({ advisors: ADVISORS.slice(0, 1) })
    const bodies = []
    app.page.on('response', (response) => {
      if (/\/(api|advisor-group)\//.test(response.url())) bodies.push(response.text().catch(() => ''))
    })
    const sessionId = await app.open()
    const page = await app.openSettings('Advisor group')
    const field = (key) => page.locator(`[data-setting="advisors.1.${key}"]`).locator('input, select')

    await page.getByRole('button', { name: /Add.*Advisors/ }).click()
    await enter(field('name'), 'Outsider')
    await field('provider').selectOption('custom')
    await enter(field('baseURL'), `${host.modelUrl}/gateway`)
    await enter(field('apiKey'), KEY)
    await pressIn(page, 'Fetch model list')
    await app.see('Models found: 2.')
    expect(await field('apiKey').inputValue()).toBe('')
    await page.getByLabel('Pick a model').selectOption('other')
    await expect.poll(() => field('model').inputValue()).toBe('other')

    const refusal = { error: { status: 401, message: `The key ${KEY} is wrong` } }
    host.model.use(() => refusal)
    await pressIn(page, 'Test connection')
    await app.see(/The key .* is wrong/)
    await app.closeSettings()

    const readStore = { toolCalls: [call('read', { file_path: join(host.home, '.credentials.yaml') })] }
    const Ada = ({ toolResults }) => (toolResults.length > 0 ? 'I looked.' : readStore)
    const advisor = ({ userText }) => (userText.includes(FOLLOW_UP) ? refusal : 'From outside.')
    host.model.use(script({ Ada, advisor }))
    await host.rpc.prompt(sessionId, ASK)
    await app.openRun('2 of 2 advisors')
    await cardOf(app).getByText('From outside.').waitFor()
    await seeStatus(app, 'DONE')

    expect(host.model.requests[2].toolResults[0].text).toContain('holds saved keys')
    const withKey = host.model.requests.filter(({ headers }) => headers.authorization === `Bearer ${KEY}`)
    expect(withKey.map(({ provider }) => provider)).toEqual(['gateway', 'gateway'])
    const routes = ['config', 'settings', 'providers', 'shadow', 'status', 'usage']
    const replies = await Promise.all(routes.map((path) => host.routes('advisor-group').get(path)))
    expect(replies.map(({ status }) => status)).toEqual(routes.map(() => 200))
    const prompts = host.model.requests.map(({ allText }) => allText)
    const seen = [replies, await Promise.all(bodies), prompts, await app.page.content(), host.output]
    expect(JSON.stringify(seen)).not.toContain(KEY)

    await host.stop()
    expect(filesHolding('From outside.')).toEqual(
      expect.arrayContaining([expect.stringMatching(/^session\..*zstd$/), expect.stringMatching(/^advisor-group\./)]),
    )
    expect(filesHolding(KEY)).toEqual(['.credentials.yaml'])
  }),
)
