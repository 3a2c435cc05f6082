import { expect, test } from 'vitest'
import { pointsElsewhere } from '../src/suggest/cues.ts'
import { startHive } from './hive.ts'
import { serveJev } from './jev.ts'
import { questionIn } from './script.ts'

const QUESTION = 'Why did the webhook send invoices twice?'
const CUED = `In another session: ${QUESTION}`
const SECRET = 'sk-abcdefghijklmnopqrstuvwxyz012345'

async function office(config) {
  const hive = await startHive({ config })
  const billing = await hive.session('Monday chores', { says: `The webhook did send invoices twice. Key: ${SECRET}` })
  const mail = await hive.session('Tuesday tasks', { says: 'Reminders go through a webhook.' })
  await hive.session('Tidy up', { says: 'The parser now accepts comments.' })
  const asker = await hive.session('Support')
  const reindex = () => hive.routes.post('index/rebuild', {})
  await reindex()
  return {
    hive,
    billing,
    mail,
    asker,
    reindex,
    propose: async (question, more) => (await hive.ask(asker, { question, ...more })).routeCandidates,
    decisions: async () => (await hive.routes.get('decisions')).body.decisions,
    async hintFor(message) {
      await hive.host.prompt(asker, message)
      return /<session id="([^"]+)"/.exec(hive.host.model.requests.at(-1).userText)?.[1]
    },
  }
}

async function officeWithJev(config) {
  const jev = await serveJev()
  return { jev, ...(await office({ ...config, jev: jev.config })) }
}

const names = (candidates) => candidates.map(({ name }) => name)

test('with no target, candidates come with reasons and excerpts, and nobody is asked', async () => {
  const { hive, billing, asker, propose, decisions } = await office()
  const { text, routeCandidates } = await hive.ask(asker, { question: QUESTION })

  expect(names(routeCandidates)).toEqual(['Monday chores', 'Tuesday tasks'])
  expect(text).toMatch(/It matches: .*invoices.*The webhook did send/)
  expect(text).not.toContain(SECRET)
  expect(hive.host.model.requests.filter(questionIn)).toEqual([])
  expect(await decisions()).toEqual([
    { at: expect.any(Number), kind: 'route', engine: 'local', pick: billing.id, pickName: 'Monday chores' },
  ])

  expect((await propose(`Ask "Tidy up": ${QUESTION}`))[0]).toMatchObject({ name: 'Tidy up', why: { kind: 'title' } })
  expect((await propose('发票为何重复？', { questionEn: QUESTION }))[0].name).toBe('Monday chores')
  expect((await hive.ask(asker, { question: 'How tall is Everest?' })).text).toContain('No session fits')
  await hive.set('routingTopN', 1)
  expect(await propose(QUESTION)).toHaveLength(1)
})

test('a question with an English version finds sessions in both languages', async () => {
  const { hive, propose, reindex } = await office()
  await hive.session('周末杂事', { says: '发票重复是因为重试。' })
  await reindex()
  const candidates = await propose('发票重复', { questionEn: QUESTION })
  expect(names(candidates.slice(0, 2)).toSorted()).toEqual(['Monday chores', '周末杂事'])
})

test('other phrasings find what the question alone does not, and one too many is reported', async () => {
  const { hive, asker, propose } = await office()
  const question = 'Why were customers billed double?'
  expect((await hive.ask(asker, { question })).text).toMatch(/No session fits[^]+try again with phrasings/)
  expect(names(await propose(question, { phrasings: [' ', 'sending invoices twice'] }))).toEqual(['Monday chores'])
  const { text } = await hive.ask(asker, { question, phrasings: ['one', 'two', 'three', 'four', 'invoices twice'] })
  expect(text).toMatch(/No session fits[^]+Only the first 4/)
})

test('a session that narrowly fails to fit is shown to the model alone, and is no pick', async () => {
  const { hive, billing, asker, decisions, hintFor } = await office()
  const question = 'Are invoices mailed twice to customers?'
  const { text, routeCandidates, nearest } = await hive.ask(asker, { question })
  expect(routeCandidates).toEqual([])
  expect(nearest).toMatchObject([{ sessionId: billing.id }])
  expect(text).toMatch(/No session fits[^]+only if its excerpt[^]+did send invoices twice/)
  expect((await decisions())[0].pick).toBeUndefined()
  expect(await hintFor(`In another session: ${question}`)).toBeUndefined()
  const translated = await hive.ask(asker, { question, phrasings: ['发票是否重复寄给客户', '发票重复发送'] })
  expect(translated.nearest).toMatchObject([{ sessionId: billing.id }])

  const far = await hive.ask(asker, { question: 'Which sourdough recipe suits a cold kitchen, judging by comments?' })
  expect(far.text).toContain('No session fits')
  expect(far.text).not.toMatch(/nearest|Tidy up/)
  const inTitleOnly = await hive.ask(asker, { question: 'Are chores dull and slow?' })
  expect(inTitleOnly.text).not.toMatch(/nearest|Monday/)
})

test("a second opinion's words find the session that got it, and say so", async () => {
  const { hive, billing, asker, reindex } = await office()
  hive.host.fakeTool('ask_advisors', () => 'Dissent: Birch warns that sharding by tenant starves small accounts.')
  hive.host.model.use(({ toolResults }) =>
    toolResults.length > 0 ? 'Noted.' : { toolCalls: [{ name: 'ask_advisors' }] },
  )
  await hive.host.prompt(billing, 'Consult them')
  await reindex()
  const { text, routeCandidates } = await hive.ask(asker, { question: 'Does sharding starve small accounts?' })
  expect(routeCandidates).toMatchObject([{ sessionId: billing.id, excerptFrom: 'opinion' }])
  expect(text).toContain('"excerptFrom":"a second opinion that it got"')
})

test('private and archived sessions are never proposed, and routing can be switched off', async () => {
  const { hive, mail, asker, propose, hintFor } = await office()
  await hive.set('routingExclude', ['monday'])
  hive.archived.push(mail.id)
  expect(await propose(QUESTION)).toEqual([])

  await hive.set('routingExclude', [])
  await hive.set('routingEnabled', false)
  expect((await hive.ask(asker, { question: QUESTION })).text).toContain('Give a target')
  expect(await hintFor(CUED)).toBeUndefined()
  expect((await hive.routes.post('index/rebuild', {})).body.index.sessions).toBe(0)
})

test.each(['id', 'title'])('a fork of a session that is private by %s is private, open or saved', async (rule) => {
  const config = {}
  const { hive, billing, reindex } = await office(config)
  const { agent: fork } = await hive.host.ctx.agents.create({
    sessionId: 'a-fork',
    meta: { cwd: hive.host.workspace, parentSession: billing.id },
    agentOptions: billing.options,
  })
  await hive.host.prompt(fork, QUESTION)
  expect((await reindex()).body.index.sessions).toBe(5)
  config.routingExclude = [rule === 'id' ? billing.id : 'monday']
  await hive.fiber.dispose()

  for (const start of [hive.load, hive.restart]) {
    await start()
    expect((await reindex()).body.index.sessions).toBe(3)
    const asker = await hive.host.createAgent()
    expect((await hive.ask(asker, { target: fork.id, question: 'Up?' })).error).toBe('swarm-excluded')
    expect((await hive.call(asker, 'list_sessions')).count).toBe(3)
    hive.archived.push(asker.id)
  }
})

test("Jev's confident pick goes first, and its none overrules all but a name", async () => {
  const { jev, hive, billing, mail, asker, propose } = await officeWithJev({ routingEngine: 'jev' })
  jev.answers = { route: { choice: mail.id, confidence: 0.9 } }
  expect(await propose(QUESTION)).toMatchObject([{ sessionId: mail.id, pickedByJev: true }, { sessionId: billing.id }])
  expect(Object.keys(jev.requests[0].questions.route.criteria)).toEqual([billing.id, mail.id, 'none'])
  expect(JSON.stringify(jev.requests)).not.toContain(SECRET)
  expect((await hive.routes.get('usage')).body.days.at(-1).own.calls).toBe(1)

  jev.answers = { route: { choice: 'none', confidence: 0.9 } }
  expect((await hive.ask(asker, { question: QUESTION })).text).toMatch(/No session fits this question.(?![^]*Monday)/)
  expect(names(await propose(`Ask "Tidy up": ${QUESTION}`))).toEqual(['Tidy up'])
})

test('the local order stands when Jev is unsure, leaves the set, fails or is capped', async () => {
  const { jev, hive, mail, propose, decisions } = await officeWithJev({ routingEngine: 'jev' })
  const fallback = async (answers) => {
    jev.answers = answers
    expect((await propose(QUESTION))[0].name).toBe('Monday chores')
    return (await decisions())[0].fallback
  }

  expect(await fallback({ route: { choice: mail.id, confidence: 0.7 } })).toContain('not sure')
  expect(await fallback({ route: { choice: 'made-up', confidence: 1 } })).toContain('no usable answer')
  expect(await fallback(undefined)).toContain('401')
  await hive.routes.post('usage', { perTurn: null, perDay: 0 })
  expect(await fallback({ route: { choice: mail.id, confidence: 1 } })).toContain('cap')
  expect(jev.requests).toHaveLength(3)
})

test('a hint follows the modes, and changes neither the system prompt nor the tools', async () => {
  const { hive, billing, hintFor } = await office()
  expect(await hintFor(CUED)).toBe(billing.id)
  expect(await hintFor(QUESTION)).toBeUndefined()
  expect(await hintFor(`In the other session, "Monday chores": ${QUESTION}`)).toBeUndefined()
  await hive.set('routingAsk', 'always')
  expect(await hintFor(QUESTION)).toBe(billing.id)
  expect(await hintFor('How tall is Everest?')).toBeUndefined()
  await hive.set('routingAsk', 'off')
  expect(await hintFor(CUED)).toBeUndefined()

  const prefixes = hive.host.model.requests.map(({ system, tools }) => JSON.stringify([system, tools]))
  expect(new Set(prefixes).size).toBe(1)
})

test("a private session's messages get no hint, and never reach Jev", async () => {
  const { jev, hintFor } = await officeWithJev({ routingExclude: ['support'] })
  expect(await hintFor(CUED)).toBeUndefined()
  expect(jev.requests).toEqual([])
})

test("another session's question gets no hint", async () => {
  const { hive, asker } = await office({ routingAsk: 'always' })
  await hive.ask(asker, { target: 'Tidy up', question: CUED })
  expect(hive.host.model.requests.at(-1).userText).not.toContain('may already know')
})

test('Jev picks or vetoes a hint, and local rules decide when it cannot', async () => {
  const { jev, billing, mail, hintFor, decisions } = await officeWithJev()
  const judged = (ask, sensitive) => {
    jev.answers = { ask: { noul: ask }, sensitive: { noul: sensitive }, pick: { choice: mail.id, confidence: 1 } }
    return hintFor(CUED)
  }

  expect(await hintFor(QUESTION)).toBeUndefined()
  expect(jev.requests).toEqual([])
  expect([await judged(0.6, 0.1), await judged(0.5, 0.1), await judged(0.9, 0.6)]).toEqual([
    mail.id,
    undefined,
    undefined,
  ])
  expect(await judged(0.9, 'unsure')).toBe(billing.id)
  jev.answers = undefined
  expect(await hintFor(CUED)).toBe(billing.id)
  expect((await decisions())[0]).toMatchObject({ engine: 'local', fallback: expect.stringContaining('401') })
})

test.each([
  ['What did the other session decide?', true],
  ['We already discussed the port.', true],
  ['之前我们讨论过这个问题', true],
  ['问问别的会话', true],
  ['Fix the session cookie.', false],
  ['修复会话过期的问题', false],
])('%s points elsewhere: %s', (message, expected) => {
  expect(pointsElsewhere(message)).toBe(expected)
})
