import { mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { wordsOf } from '../src/privacy/words.ts'
import { startHive } from './hive.ts'
import { calling, questionIn } from './script.ts'

async function office(config = {}) {
  const hive = await startHive({ config })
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
    return (await hive.ask(asker, { question: text })).routeCandidates.map(({ name }) => name)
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
