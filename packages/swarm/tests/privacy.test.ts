import { mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { wordsOf } from '../src/privacy/words.ts'
import { startHive } from './hive.ts'
import { calling, gateOn, postedIn, questionIn } from './script.ts'

async function office(config = {}, special = undefined) {
  const hive = await startHive({ config, special })
  const asker = await hive.session('Support')
  return {
    hive,
    asker,
    listed: async () => (await hive.call(asker, 'list_sessions')).sessions.map(({ name }) => name).toSorted(),
    view: async () => (await hive.routes.get('private')).body,
    say: (agent, line) => hive.host.command(agent, line),
    rename: (agent, title) =>
      agent.session.append('session/title', { title, messageSeqs: [], source: { kind: 'user' } }),
    async fork(parent, title) {
      const meta = { cwd: hive.host.workspace, parentSession: parent.id }
      const { agent } = await hive.host.ctx.agents.create({ sessionId: title, meta, agentOptions: parent.options })
      agent.session.append('session/title', { title, messageSeqs: [], source: { kind: 'user' } })
      await hive.host.prompt(agent, 'Go on')
      return agent
    },
  }
}

test('a line may hold several words, with either comma', () => {
  expect(wordsOf(['Salary, courier', '工资，合同、ＨＲ；', ' ', 'salary', 'pay review'])).toEqual([
    'salary',
    'courier',
    '工资',
    '合同',
    'hr',
    'pay review',
  ])
})

test('the command switches a session, and the forks that have no reason of their own follow', async () => {
  const { hive, listed, say, fork } = await office()
  const parent = await hive.session('Parent')
  const child = await fork(parent, 'Child')
  await fork(child, 'Grandchild')
  const chosen = await fork(parent, 'Chosen')

  for (const agent of [parent, parent, chosen])
    expect((await say(agent, '/swarm private')).text).toContain('is private')
  expect(await listed()).toEqual([])
  expect(await say(parent, '/swarm privat')).toMatchObject({ kind: 'error' })
  expect((await say(child, '/swarm')).text).toContain('is private')
  expect((await say(parent, '/swarm private off')).text).toContain('is not private')
  expect(await listed()).toEqual(['Child', 'Grandchild', 'Parent'])
})

test('a switch overrules a word, but not a word that matches later', async () => {
  const { hive, listed, rename } = await office({ routingExclude: ['salary, bonus'] })
  const review = await hive.session('Salary review')
  await hive.routes.post('private', { sessionId: review.id, private: false })
  expect(await listed()).toEqual(['Salary review'])
  rename(review, 'Bonus review')
  expect(await listed()).toEqual([])
  expect((await hive.routes.post('private', { sessionId: 'nobody', private: true })).status).toBe(404)
})

test('a word that is taken away keeps its sessions private until they are released', async () => {
  const { hive, listed, view, fork } = await office()
  await fork(await hive.session('Salary review'), 'Fork')
  await hive.set('routingExclude', ['salary'])
  expect((await view()).words).toEqual([{ word: 'salary' }])
  await hive.set('routingExclude', [])
  expect([(await view()).words, await listed()]).toEqual([[{ word: 'salary', removed: true }], []])

  await hive.routes.post('private/release', { word: 'salary' })
  expect([(await view()).words, await listed()]).toEqual([[], ['Fork', 'Salary review']])
})

test('a session that was renamed while swarm was not loaded stays private', async () => {
  const { hive, listed, rename } = await office({ routingExclude: ['salary'] })
  await hive.fiber.dispose()
  rename(await hive.session('Salary review'), 'Compensation 2027')
  await hive.load()
  expect(await listed()).toEqual([])
})

test("a private session's question, passed on or not, is in no search and no third session's copy", async () => {
  const { hive, asker, say } = await office()
  const secret = await hive.session('Secret')
  await hive.session('Middle')
  await hive.session('Far', { says: 'Parcels leave on Mondays.' })
  const question = calling('ask_session', { target: 'Far', question: 'Does Zoltan earn ninety?' })
  await hive.ask(secret, { target: 'Middle', question: `Please:\n${question}` })
  const found = async (text) => {
    await hive.routes.post('index/rebuild', {})
    const { routeCandidates, nearest = [] } = await hive.ask(asker, { question: text })
    return [...routeCandidates, ...nearest].map(({ name }) => name)
  }
  const copySeenBy = async (agent) => {
    await hive.ask(agent, { target: 'Far', question: 'News?', via: 'copy' })
    return hive.host.model.requests.findLast(questionIn).allText
  }
  expect(await found('Zoltan earn ninety')).toContain('Far')

  await say(secret, '/swarm private')
  expect([await found('Zoltan earn ninety'), await found('Parcels leave on Mondays')]).toEqual([[], ['Far']])
  expect(await copySeenBy(asker)).toContain('Parcels leave')
  expect(await copySeenBy(asker)).not.toContain('Zoltan')
  expect(await copySeenBy(secret)).toContain('Zoltan')
})

test.each(['Secret', 'Middle', 'Far'])(
  'once %s is private, neither the history nor a third session gets the text of an ask that it had a part in',
  async (name) => {
    const { hive, asker, say } = await office()
    const sessions = {}
    for (const title of ['Secret', 'Middle', 'Far']) sessions[title] = await hive.session(title)
    const question = calling('ask_session', { target: 'Far', question: 'Does Zoltan earn ninety?' })
    await hive.ask(sessions.Secret, { target: 'Middle', question: `Please:\n${question}` })
    const [passedOn] = (await hive.call(sessions.Middle, 'ask_result')).results
    const paths = ['history', 'history/export?format=jsonl', 'history/export?format=csv']
    const shown = () => Promise.all(paths.map(async (path) => JSON.stringify((await hive.routes.get(path)).body)))
    for (const text of await shown()) expect(text).toContain('Re: Does Zoltan')

    await say(sessions[name], '/swarm private')
    const { entries } = (await hive.routes.get('history')).body
    expect(entries).toHaveLength(2)
    expect(JSON.stringify(entries.find(({ runId }) => runId === passedOn.askId))).not.toMatch(/Zoltan|Far/)
    // What Middle told Secret stays with them when only Far is private.
    for (const text of await shown()) expect(new RegExp(`Zoltan|${name}`).test(text)).toBe(name === 'Far')
    expect(await hive.call(asker, 'ask_result', { askId: passedOn.askId })).toMatchObject({ error: 'swarm-excluded' })
    expect(
      (await hive.routes.post('ratings', { runId: passedOn.askId, item: 'advice', rating: 'useful' })).status,
    ).toBe(200)
  },
)

test('a question that waits at a session which becomes private is not asked, and its asker is told', async () => {
  const work = gateOn('own work')
  const { hive, asker, say } = await office({}, work.script)
  const payroll = await hive.session('Payroll')
  const working = hive.host.prompt(payroll, 'own work')
  const { askId } = await hive.ask(asker, { target: 'Payroll', question: 'What does Zoltan earn?', detach: true })
  await say(payroll, '/swarm private')
  work.open()
  await working

  await expect.poll(() => postedIn(asker.session.events)).toHaveLength(1)
  expect(await hive.result(asker, askId)).toMatchObject({ error: 'swarm-excluded', answer: '' })
  expect(hive.host.model.requests.filter(questionIn)).toEqual([])
})

test.each(['session', 'copy'])(
  'a session that becomes private while it answers via %s gives no answer',
  async (via) => {
    const slow = gateOn('What does Zoltan earn?', 'Ninety thousand.')
    const { hive, asker, say } = await office({}, slow.script)
    const payroll = await hive.session('Payroll')
    const asking = hive.ask(asker, { target: 'Payroll', question: 'What does Zoltan earn?', via })
    await expect.poll(() => slow.reached).toBe(1)
    await say(payroll, '/swarm private')
    slow.open()

    expect(await asking).toMatchObject({ ok: false, error: 'swarm-excluded', answer: '' })
  },
)

test('when the marks cannot be read, nothing is listed, and the cause is given', async () => {
  const { hive, asker } = await office()
  await hive.session('Other')
  const folder = join(hive.host.home, 'storages/confer')
  mkdirSync(folder, { recursive: true })
  writeFileSync(join(folder, 'privacy.sqlite'), 'not a database '.repeat(100))
  expect((await hive.call(asker, 'list_sessions')).text).toMatch(
    /not known which sessions are private.+privacy\.sqlite/,
  )
})
