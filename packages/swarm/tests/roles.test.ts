import { mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { startHive } from './hive.ts'

const rolesOf = async (hive) => (await hive.routes.get('roles')).body.roles
const isDraft = ({ userText }) => userText.includes('Give each session above a role')

function savingCorps(text) {
  return ({ home }) => {
    mkdirSync(join(home, 'storages', 'advisor-group'), { recursive: true })
    writeFileSync(join(home, 'storages', 'advisor-group', 'corps.json'), text)
  }
}

test('a role outranks part of a title, its duty is searched, and it survives a restart', async () => {
  const hive = await startHive()
  const ledger = await hive.session('Ledger')
  await hive.session('Accountant notes')
  await hive.routes.post('roles', { sessionId: ledger.id, name: ' Accountant ', duty: 'Knows customs tariffs' })
  await hive.restart()
  const asker = await hive.session('Alpha')
  await hive.routes.post('index/rebuild', {})

  expect((await hive.ask(asker, { target: 'ACCOUNTANT', question: 'Up?' })).targetSessionId).toBe(ledger.id)
  expect((await hive.ask(asker, { question: 'Customs tariff?' })).routeCandidates[0].sessionId).toBe(ledger.id)
  await hive.routes.post('roles/remove', { sessionId: ledger.id })
  expect(await rolesOf(hive)).toEqual([])
})

test('a bad role is refused and changes nothing', async () => {
  const hive = await startHive()
  const [a, b] = [await hive.session('Alpha'), await hive.session('Beta')]
  const save = async (role) => (await hive.routes.post('roles', { sessionId: b.id, name: 'Chef', ...role })).status

  expect(await save({ sessionId: a.id })).toBe(200)
  expect(await save({ name: 'ＣＨＥＦ' })).toBe(409)
  expect(await save({ sessionId: 'gone' })).toBe(404)
  for (const role of [{ name: ' ' }, { name: 'x'.repeat(41) }, { duty: 'x'.repeat(201) }]) {
    expect(await save(role)).toBe(400)
  }
  expect(await rolesOf(hive)).toEqual([{ sessionId: a.id, name: 'Chef', duty: '', title: 'Alpha' }])
})

test('drafts leave out private sessions and unusable proposals, and are not saved', async () => {
  const roles = [
    { session: 1, name: 'Chef', duty: 'Cooks' },
    { session: 2, name: 'chef' },
    { session: 9, name: 'X' },
    7,
  ]
  let reply = `\`\`\`json\n${JSON.stringify({ roles })}\n\`\`\``
  const hive = await startHive({ config: { routingExclude: ['salary'] }, special: (each) => isDraft(each) && reply })
  await hive.session('Alpha')
  const latest = await hive.session('Beta')
  await hive.session('Salary talks')

  const { body } = await hive.routes.post('roles/draft', {})
  expect(body.proposals).toEqual([{ sessionId: latest.id, name: 'Chef', duty: 'Cooks' }])
  expect(hive.host.model.requests.find(isDraft).allText).not.toContain('Salary')
  expect(await rolesOf(hive)).toEqual([])
  reply = '{"roles":[]}'
  expect(JSON.stringify((await hive.routes.post('roles/draft', {})).body)).toContain('no usable role')
})

test("dsh-advisor-group's roles are imported once, also from a file with a byte order mark", async () => {
  const cards = { one: { name: 'Chef', duty: 'Cooks' }, two: { name: 'chef' }, three: { name: '会计' } }
  const hive = await startHive({ before: savingCorps(`\uFEFF${JSON.stringify({ version: 1, cards })}`) })
  expect(await rolesOf(hive)).toMatchObject([{ sessionId: 'one', duty: 'Cooks' }, { name: '会计' }])

  await hive.routes.post('roles/remove', { sessionId: 'one' })
  await hive.restart()
  expect(await rolesOf(hive)).toMatchObject([{ name: '会计' }])
})

test('a damaged roles file is reported', async () => {
  const hive = await startHive({ before: savingCorps('{"version":') })
  expect((await hive.routes.get('roles')).body).toMatchObject({
    roles: [],
    importProblems: [expect.stringContaining('corps.json were not imported')],
  })
})
