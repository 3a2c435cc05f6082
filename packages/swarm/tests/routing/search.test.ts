import { heldKeys } from '@dsh-confer/core/text'
import { describe, expect, it } from 'vitest'
import { idsOf, sampleSessions, startRouter } from './fixture.ts'

describe('routing by content', { timeout: 60_000 }, () => {
  it('finds a session by other forms of its words, with the reason and an excerpt', async () => {
    const { fits, candidates, index } = await startRouter().ask('Who knows about retrying webhooks?')
    expect(fits).toBe(true)
    expect(index).toEqual({ state: 'ready', sessions: 3, unreadable: 0 })
    expect(candidates).toMatchObject([
      {
        sessionId: 'billing',
        reason: { kind: 'content', terms: ['retrying', 'webhooks'] },
        excerpt: expect.stringContaining('The webhook retried after a timeout'),
      },
    ])
  })

  it('finds Chinese text, and identifiers in any spelling', async () => {
    const { ask } = startRouter()
    const chinese = await ask('为什么固件配对会失败？')
    expect(chinese).toMatchObject({ fits: true, candidates: [{ sessionId: 'remote' }] })
    expect(chinese.candidates[0].reason.terms).toContain('失败')
    expect(idsOf(await ask('parse_config_file'))).toEqual(['parser'])
    expect(idsOf(await ask('Where is the config parsed?'))).toEqual(['parser'])
  })

  it('is not swayed by a word that another session keeps repeating', async () => {
    const repeating = (id, text) => ({ id, messages: Array(30).fill(text.padEnd(300, '. ')) })
    const { ask } = startRouter({
      sessions: [
        repeating('chores', '又修了一个 bug。'),
        repeating('bundler', 'Tuned the webpack chunks.'),
        { id: 'login', messages: ['登录页白屏', '白屏是路由懒加载失败导致的，已修复。'] },
      ],
    })
    expect(idsOf(await ask('白屏的 bug'))[0]).toBe('login')
    for (const question of ['webpack tree shaking', 'Does webpack support wasm?', 'webpack 内存溢出怎么办']) {
      expect({ question, ...(await ask(question)) }).toMatchObject({ question, fits: false })
    }
  })

  it('works with a single session', async () => {
    const { ask } = startRouter({ sessions: sampleSessions().slice(0, 1) })
    expect((await ask('Why did the webhook send invoices twice?')).fits).toBe(true)
    expect((await ask('Which timeout suits sourdough in a cold kitchen?')).fits).toBe(false)
  })

  it('quotes the one exchange that fits from the middle of a long session', async () => {
    const { ask, sessions } = startRouter()
    const chatter = Array.from({ length: 6000 }, (_, index) => `Step ${index} of the rollout went as planned.`)
    sessions[1].messages = [...chatter, 'The certificate expires in March.', ...chatter]
    const [{ excerpt }] = (await ask('When does the certificate expire?')).candidates
    expect(excerpt).toContain('The certificate expires in March.')
    expect(excerpt.length).toBeLessThanOrEqual(401)
  })

  it('merges other phrasings: one may fit alone, and a session that several find comes first', async () => {
    const { ask } = startRouter()
    expect(await ask('Why are customers billed double?')).toMatchObject({ fits: false })
    expect(await ask('Why are customers billed double?', ['invoices sent twice'])).toMatchObject({
      fits: true,
      candidates: [{ sessionId: 'billing', excerpt: expect.stringContaining('invoices') }],
    })
    expect(idsOf(await ask('Why does Bluetooth pairing fail?', ['', '蓝牙配对为什么失败']))).toEqual(['remote'])
    expect(idsOf(await ask('loader', ['webhook', 'idempotency']))).toEqual(['billing', 'parser'])
    expect(idsOf(await ask('webhook', ['loader', 'comments']))).toEqual(['parser', 'billing'])
  })

  it('puts the session that knows before one that asked the same, even under that title', async () => {
    const { ask, sessions } = startRouter()
    const question = 'Why do customers get their invoices twice?'
    const messages = [question, 'Another session says that invoices go out twice because a webhook retried.']
    sessions.push({ id: 'asker', title: question, messages: messages.map((text) => ({ origin: 'asked', text })) })
    expect((await ask(question)).candidates).toMatchObject([
      { sessionId: 'billing', excerptFrom: 'conversation' },
      { sessionId: 'asker', excerptFrom: 'asked' },
    ])
  })

  it('scores as if the sessions that are not offered did not exist', async () => {
    const { router, sessions } = startRouter({ sessions: [...sampleSessions(), { id: 'own', messages: ['webhook'] }] })
    await router.sync()
    const question = 'webhook comments'
    const { candidates } = await router.route({ question, sessions: sessions.slice(0, 3), limit: 3 })
    expect(candidates).toEqual((await startRouter().ask(question)).candidates)
  })

  it("searches a role's duty, and follows a change to it", async () => {
    const { ask, sessions } = startRouter()
    sessions[1].duty = 'Owns database migrations'
    expect((await ask('How do I migrate the database?')).candidates).toMatchObject([
      { sessionId: 'parser', excerpt: 'Owns database migrations' },
    ])
    delete sessions[1].duty
    expect(await ask('How do I migrate the database?')).toMatchObject({ fits: false, candidates: [] })
  })

  it('proposes only sessions that the caller offers, and never searches ids', async () => {
    const { ask, router, sessions } = startRouter()
    expect(idsOf(await ask('billing'))).toEqual([])
    expect(idsOf(await router.route({ question: 'webhook', sessions: sessions.slice(1), limit: 3 }))).toEqual([])
  })

  it('takes search syntax in a question as plain words', async () => {
    const { ask } = startRouter()
    for (const question of [
      '"webhook',
      'NOT webhook',
      'words:webhook*',
      'NEAR(webhook, ^) \0 \ud800',
      "webhook'; --",
    ]) {
      expect(await ask(question)).toMatchObject({ candidates: [{ sessionId: 'billing' }], index: { state: 'ready' } })
    }
    for (const question of ['', '"*"', 'the', 'x'.repeat(32_000)]) {
      expect(await ask(question)).toMatchObject({ fits: false, candidates: [], index: { state: 'ready' } })
    }
  })

  it('stores no credential', async () => {
    const { ask, sessions, bytesOnDisk, readByPass } = startRouter()
    const key = `sk-${'q7'.repeat(16)}`
    heldKeys.add('quiet-river-stone')
    const messages = [`The gateway takes ${key} or quiet-river-stone`]
    Object.assign(sessions[0], { title: `Rotate ${key}`, duty: `Keeps ${key}`, messages })
    expect((await ask('gateway')).candidates[0].excerpt).toBe('The gateway takes [masked] or [masked]')
    expect(bytesOnDisk()).toContain('gateway')
    expect(bytesOnDisk()).not.toContain('q7q7')
    expect(await readByPass()).toEqual([])
  })
})
