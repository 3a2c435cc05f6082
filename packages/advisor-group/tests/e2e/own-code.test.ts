import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { gitRepository, useBrowser, useHost } from '@dsh-confer/testkit/e2e'
import { json, serve } from '@dsh-confer/testkit/provider'
import { beforeAll, expect, test } from 'vitest'
import { Privacy } from '../../../../shared/core/src/privacy/privacy.ts'
import { ADVISED, ADVISORS, buttonOf, call, cardOf, QUESTION, ROW, script, speakerOf, speakers } from './script.ts'

const MIGRATION = 'BEGIN;\nALTER TABLE orders ADD COLUMN note text;\nCOMMIT;\n'
const DEE = { ...ADVISORS[0], id: 'dee', name: 'Dee', systemPrompt: 'You are Dee.' }
const WRONG_KEY = { error: { status: 401, message: 'Incorrect API key' } }

const route = (name, more) => ({
  api: 'openai-completions',
  baseURL: `${host.modelUrl}/${name}`,
  models: [{ id: 'local' }],
  ...more,
})
const host = useHost({ plugins: ['advisor-group'], files: { 'db/042.sql': MIGRATION, '.env': 'TOKEN=hush\n' } })
const inBrowser = useBrowser(host)
const saved = async () => (await host.rpc.settings(ROW)).advisors
const press = (scope, name) => scope.getByRole('button', { name, exact: true }).click()
const sentTo = (name) => host.model.requests.filter((request) => speakerOf(request) === name)

async function configure(config) {
  await host.rpc.resetSettings(ROW)
  await host.rpc.updateSettings(ROW, config)
}

async function enter(input, text) {
  await input.fill(text)
  await input.press('Enter')
}

/** A Primary that makes these calls, one a Step. */
const calling = (...calls) => {
  let step = 0
  return () => (step < calls.length ? { toolCalls: [calls[step++]] } : ADVISED)
}

/** The result of one call to the tool, in a new session. */
async function consult(args, replies = {}) {
  host.model.use(script({ ...replies, primary: calling(call('ask_advisors', { confidence: 0.1, ...args })) }))
  const sessionId = await host.rpc.createSession()
  const { toolResults } = await host.rpc.prompt(sessionId, 'Go on')
  return { sessionId, text: toolResults[0].text, calls: host.model.requests.length - 2 }
}

// Routes of the host's own: one called custom, one named like a preset, and one without a key.
beforeAll(async () => {
  const apiKeyEnv = 'DEEPSEEK_API_KEY'
  const providers = {
    custom: route('custom', { apiKeyEnv }),
    openrouter: route('openrouter', { apiKeyEnv }),
    keyless: route('keyless', { apiKeyEnv: 'NOT_SET_KEY' }),
  }
  host.patch = [{ id: 'llm-pi-ai', config: { providers } }]
  await host.start()
})

test(
  'with no advisors, a command in a new session keeps its question, makes a panel with keys, and asks it',
  inBrowser(async (app) => {
    const answer = script()
    host.model.use((request) => (request.provider === 'openrouter' ? WRONG_KEY : answer(request)))
    await app.open()
    await app.send('/advisors Is one file enough?')

    const card = app.page.getByRole('group', { name: 'Advisor group' })
    await card.getByText('There are no advisors yet.').waitFor()
    await card.getByText('Is one file enough?').waitFor()
    await press(card, 'Create a starter panel')
    await press(card, 'Ask now')

    await app.see(ADVISED)
    await cardOf(app).getByText('3 of 3 advisors answered').waitFor()
    expect(new Set((await saved()).map(({ provider }) => provider))).toEqual(new Set(['deepseek-official', 'custom']))
    expect(await app.page.title()).toContain('Is one file enough?')
    expect(app.errors).toEqual([])
  }),
)

test(
  'advisors get the files and the diff, are checked and ranked, and the same question again costs nothing',
  inBrowser(async (app) => {
    gitRepository(host.workspace, { 'app.js': 'const batch = 100\n' }).write({ 'app.js': 'const batch = 90000\n' })
    await configure({ advisors: [...ADVISORS, DEE], discussion: { style: 'panel', blindRanking: true } })
    const says =
      (text) =>
      ({ userText }) =>
        userText.includes('Rank these') ? 'A is plainer.\n\nRANKING: A > B' : text
    const ask = call('ask_advisors', { question: QUESTION, files: ['db/042.sql:2-3', '.env'], changes: true })
    const overwrite = call('write', { file_path: 'db/042.sql', content: '' })
    const advisors = {
      Ada: says('It takes a lock.\n\n> ALTER TABLE orders ADD COLUMN note text;'),
      Ben: says('It gives up in time.\n\n> SET lock_timeout = 5000;'),
      Cy: says('The batch is too large.\n\n> const batch = 90000'),
    }
    host.model.use(script({ ...advisors, primary: calling(ask, overwrite) }))
    await host.rpc.prompt(await app.open(), '@advisors may I run the migration?')

    const openings = ['Ada', 'Ben', 'Cy']
      .flatMap(sentTo)
      .map(({ userText }) => /Text inside[^]+<\/diff>/.exec(userText)[0])
    expect(openings).toEqual(Array(6).fill(openings[0]))
    expect(openings[0]).toMatch(/2: ALTER TABLE[^]+\+const batch = 90000/)
    expect(host.model.requests.map(({ allText }) => allText).join()).not.toContain('hush')
    // Sending a file is not reading it, so the host still protects it from the agent.
    expect(readFileSync(join(host.workspace, 'db/042.sql'), 'utf8')).toBe(MIGRATION)
    await app.openRun('3 of 3 advisors')
    const card = await cardOf(app).innerText()
    for (const text of [
      'Sent to Ada, Ben, Cy',
      'db/042.sql:2-3 · lines: 2',
      '.env · Not sent. Files of this kind hold secrets.',
      'Quote found in db/042.sql:2-3: ALTER TABLE',
      'Quote found in app.js: const batch',
      'Quote not found: SET lock_timeout',
      'Dee was not asked: the limit is 3',
    ]) {
      expect(card).toContain(text)
    }
    expect(card.match(/#\d \w+ · mean rank/g)).toHaveLength(3)
    expect(await app.unreadableWhenNarrow()).toEqual([])

    host.model.use(script({ primary: calling(ask) }))
    await host.rpc.prompt(await app.open(), '@advisors may I run the migration?')
    expect(speakers(host.model)).toEqual(['primary', 'primary'])
    await app.openRun('Remembered from')
    await app.see('so nobody was asked again')
    expect(await app.unreadableWhenNarrow()).toEqual([])
    expect(app.errors).toEqual([])
  }),
)

test('what does not fit is named, tools are not needed, and the synthesis is told of a false quote', async () => {
  writeFileSync(join(host.workspace, 'long.log'), 'a line of the log\n'.repeat(500))
  const advisors = [ADVISORS[0], { ...ADVISORS[1], tools: 'off' }]
  await configure({ advisors, discussion: { maxRounds: 1, maxAttachedChars: 2000 } })
  const reading = { toolCalls: [call('read', { file_path: 'db/042.sql' })] }
  const Ada = ({ toolResults }) => (toolResults.length > 0 ? '> ALTER TABLE orders ADD COLUMN note text;' : reading)

  const { text } = await consult(
    { question: 'What does the log show?', files: ['long.log', 'gone.txt'] },
    { Ada, Ben: '> FATAL: the disk is full' },
  )

  expect(text).toMatch(/Cut: long\.log\. Only the first \d+ of its 500 lines fit\.\nNot sent: gone\.txt/)
  expect(sentTo('Ben')).toMatchObject([{ toolNames: [], userText: expect.stringContaining('1: a line of the log') }])
  expect(sentTo('synthesis')[0].userText).toMatch(/: 1 of 2\.[^]+<quote-not-found by="Ben">\s*FATAL: the disk is full/)
})

test('only the same question is remembered, and not from a private session or with the setting off', async () => {
  const config = { advisors: [ADVISORS[0]], discussion: { maxRounds: 1 } }
  await configure(config)
  const question = 'Should Redis hold 500 carts for the checkout service?'
  const asked = { calls: 2, text: expect.not.stringContaining('<earlier-question>') }
  const first = await consult({ question })
  expect(first).toMatchObject(asked)
  expect(await consult({ question })).toMatchObject({
    calls: 0,
    text: expect.stringMatching(/^Remembered: this question was asked [^]+Ben fears replica lag/),
  })

  // As swarm marks it, which may run in another process.
  const privacy = new Privacy(() => join(host.home, 'storages/confer/privacy.sqlite'), console.warn)
  expect(await privacy.set(first.sessionId, 'chosen')).toMatchObject({ ok: true })
  await privacy.close()
  expect(await consult({ question })).toMatchObject(asked)

  for (const other of [
    { question: question.replace('500', '5000') },
    { question: question.replace('Redis', 'Valkey') },
    { question: question.replace('hold', 'not hold') },
    { question, context: 'It has 1 GB.' },
    { question, files: ['db/042.sql'] },
  ]) {
    expect(await consult(other)).toMatchObject({ calls: 2, text: expect.stringContaining('<earlier-question>') })
  }
  await configure({ ...config, remember: false })
  expect(await consult({ question })).toMatchObject(asked)
})

test('advisors that the caller names are all seated, or the call is refused', async () => {
  await configure({ advisors: [...ADVISORS, DEE], remember: false, discussion: { maxRounds: 1 } })

  const named = await consult({ question: QUESTION, advisorIds: ['dee', 'Ada'] })
  expect(named.text).toMatch(/^2 of 2 advisors answered \(Ada, Dee\)/)
  expect(await consult({ question: QUESTION, advisorIds: ['ada', 'ben', 'cy', 'dee'] })).toMatchObject({
    calls: 0,
    text: expect.stringContaining('4 advisors are named, and the limit is 3.'),
  })
})

test(
  'a repeated command calls no model, names the changed file and asks afresh, and settings export and delete it',
  inBrowser(async (app) => {
    await configure({ advisors: ADVISORS.slice(0, 2), discussion: { maxRounds: 1 } })
    const command = '/advisors Does @db/042.sql need a window?'
    host.model.use(script())
    await app.open()
    await app.send(`${command} `)
    await app.see(ADVISED)
    expect(sentTo('Ada')[0].userText).toContain('1: BEGIN;')

    writeFileSync(join(host.workspace, 'db/042.sql'), `${MIGRATION}VACUUM;\n`)
    host.model.use(script())
    await app.open()
    await app.send(`${command} `)
    await app.see('Changed since: db/042.sql')
    await cardOf(app).getByText('Ben fears replica lag.').waitFor()
    expect(host.model.requests).toEqual([])
    await buttonOf(app, 'Ask afresh').click()
    await app.see(ADVISED)
    expect(sentTo('Ada')[0].userText).toContain('4: VACUUM;')

    const history = (await app.openSettings('Advisor group')).getByRole('region', { name: 'Past consultations' })
    const rows = history.getByRole('group')
    await enter(history.getByRole('textbox'), 'WINDOW replica')
    await expect.poll(() => rows.allInnerTexts()).toEqual(Array(2).fill(expect.stringContaining('need a window?')))
    const [download] = await Promise.all([app.page.waitForEvent('download'), press(rows.first(), 'Export as Markdown')])
    expect(readFileSync(await download.path(), 'utf8')).toMatch(
      /^# Advisor group[^]+- db\/042\.sql · lines: 4[^]+replica lag\.\n$/,
    )
    await press(rows.first(), 'Delete')
    await press(rows.first(), 'Delete for good')
    await expect.poll(() => rows.count()).toBe(1)
    expect(app.errors).toEqual([])
  }),
)

test(
  'a file that an advisor read is named once it changes, and advice that is rated wrong is asked for again',
  inBrowser(async (app) => {
    await configure({ advisors: [ADVISORS[0]], discussion: { maxRounds: 1 } })
    const reading = { toolCalls: [call('read', { file_path: 'pool.conf' })] }
    const Ada = ({ toolResults }) => (toolResults.length > 0 ? 'It will do.' : reading)
    async function ask(settings) {
      writeFileSync(join(host.workspace, 'pool.conf'), settings)
      host.model.use(script({ Ada }))
      await app.open()
      await app.send('/advisors Is the pool large enough?')
    }
    await ask('size = 50')
    await app.see(ADVISED)

    await ask('size = 5')
    await app.see('Changed since: pool.conf')
    await buttonOf(app, 'Wrong').click()
    await cardOf(app).getByRole('button', { name: 'Wrong', pressed: true }).waitFor()
    expect(await app.unreadableWhenNarrow()).toEqual([])

    await ask('size = 5')
    await app.see('You rated that advice wrong')
    await app.see(ADVISED)
    expect(speakers(host.model).join(' ')).toBe('Ada Ada synthesis primary')
    expect(app.errors).toEqual([])
  }),
)

test(
  'a follow-up that comes too soon is refused in the language of the page',
  inBrowser(async (app) => {
    await configure({ advisors: [ADVISORS[0]], remember: false })
    host.model.use(script({ Ada: { text: 'Half of', hang: true } }))
    await app.open()
    await app.setLocale('zh')
    await app.send('/advisors 连接池够用吗？')
    await app.see('Half of')
    await app.send('/advisors --follow-up 为什么？')
    await app.see('那次咨询仍在进行。')
    await press(app.page, '停止')
    await app.see('已停止')
    expect(sentTo('Ada')).toHaveLength(1)
  }),
)

test(
  'Skip frees the others, an unknown model is asked once, one voice is no agreement, and dropouts are named',
  inBrowser(async (app) => {
    const advisors = [ADVISORS[0], { ...ADVISORS[1], provider: 'custom', model: 'local' }, ADVISORS[2]]
    await configure({ advisors, remember: false, discussion: { stopWhenAgreed: true } })
    const unknown = { error: { status: 404, message: 'The model `local` does not exist' } }
    host.model.use(script({ Ben: unknown, Cy: { hang: true }, driver: 'AGREED' }))
    await app.open()
    await app.send(`/advisors ${QUESTION}`)
    await buttonOf(app, 'Skip Cy').click()
    await app.see(ADVISED)
    expect(speakers(host.model).join(' ')).toBe('Ada Ben Cy driver Ada synthesis primary')
    expect(await cardOf(app).locator('.ag-count').innerText()).toBe('1 of 3 advisors answered · No answer: Ben, Cy')
    expect(sentTo('primary')[0].userText).toContain('Only Ada answered: this is one opinion, not an agreement.')
    expect(sentTo('primary')[0].userText).not.toContain('they agree')

    await configure({ advisors: ADVISORS, remember: false })
    const once = ({ userText }) => (userText.includes('<follow-up>') ? WRONG_KEY : 'Split it.')
    host.model.use(script({ Ben: once, Cy: once }))
    await host.rpc.prompt(await app.open(), '@advisors may I run the migration?')
    await app.openRun('3 of 3 advisors · 2 dropped out')
    await app.see('Dropped out: Ben, Cy')
    expect(sentTo('synthesis')[0].userText).toContain('Only 1 of 3 answered to the end. Ben, Cy dropped out')
    expect(app.errors).toEqual([])
  }),
)

test(
  'settings show who is seated, keep an advisor through a slip of the keys, and lose no edit',
  inBrowser(async (app) => {
    const own = { ...DEE, provider: 'mine', baseURL: `${host.modelUrl}/gateway`, model: 'other' }
    await configure({ advisors: [...ADVISORS, own] })
    host.model.use(({ headers }) => (headers.authorization === 'Bearer right' ? 'OK' : WRONG_KEY))
    await app.open()
    let page = await app.openSettings('Advisor group')
    const field = (key, index = 3) => page.locator(`[data-setting="advisors.${index}.${key}"]`).locator('input, select')
    await app.see('Not seated: the limit is 3')
    expect(await page.getByText('Seated', { exact: true }).count()).toBe(3)

    await press(page, 'Dee')
    await field('provider').getByRole('option', { name: 'OpenRouter', exact: true }).waitFor({ state: 'attached' })
    await field('provider').press('ArrowUp')
    await app.see('is not saved until')
    expect((await saved())[3]).toMatchObject(own)
    await field('provider').selectOption('custom')
    await field('provider').selectOption('mine')
    await expect.poll(() => field('baseURL').inputValue()).toBe(own.baseURL)
    expect(await field('model').inputValue()).toBe('other')

    for (const [key, outcome] of [
      ['right', 'Connected.'],
      ['wrong', 'Incorrect API key'],
      ['right', 'Connected.'],
    ]) {
      await enter(field('apiKey'), key)
      await expect.poll(() => page.locator('.ag-probes .cf-notice').count()).toBe(0)
      await press(page, 'Test connection')
      await app.see(outcome)
    }
    const moved = await serve(json({ error: { message: 'No key was given', type: 'invalid_request_error' } }, 401))
    await enter(field('baseURL'), moved.url)
    await expect.poll(() => field('apiKey').getAttribute('placeholder')).toBe('For another address')
    await press(page, 'Clear')
    await expect.poll(() => field('apiKey').getAttribute('placeholder')).toBe('')
    await press(page, 'Fetch model list')
    await app.see('No key was given')
    expect(await page.locator('.ag-probes').innerText()).not.toMatch(/[{}]|invalid_request_error/)

    await press(page, 'Add to Advisors')
    await field('provider', 4).selectOption({ label: 'Custom endpoint' })
    await field('baseURL', 4).waitFor()
    await field('apiKey', 4).waitFor()
    await field('provider', 4).selectOption('direct:openrouter')
    await expect.poll(() => field('baseURL', 4).inputValue()).toContain('openrouter.ai')
    await press(page, 'Remove Ben')
    await press(page, 'Remove')
    await enter(page.getByLabel('Token cap per day', { exact: true }), '９,０００,０００')
    await page.getByLabel('Rounds', { exact: true }).fill('9')
    await app.closeSettings()

    const notice = app.page.getByRole('alert').filter({ hasText: 'Not saved in Advisor group' })
    expect(await notice.innerText()).toMatch(/Advisors: It is unfinished[^]+Rounds: It is unfinished/)
    expect((await saved()).map(({ name }) => name)).toEqual(['Ada', 'Cy', 'Dee'])
    expect((await host.routes('advisor-group').get('usage')).body.caps.perDay).toBe(9_000_000)
    page = await app.openSettings('Advisor group')
    expect(await page.getByLabel('Rounds', { exact: true }).inputValue()).toBe('9')
    expect(app.errors).toEqual([])
  }),
)
