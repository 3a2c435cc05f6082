import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { KNOWN_SESSION_EVENT_TYPES } from '@deepseek-ai/dsh-session'
import { chatEvents, json, KEY, serve, streams } from '@dsh-confer/testkit/provider'
import { describe, expect, test } from 'vitest'
import { Config } from '../src/index.ts'
import { advisor, solo, startGroup } from './group.ts'

function filesHolding(home, text) {
  return readdirSync(home, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile() && readFileSync(join(entry.parentPath, entry.name)).includes(text))
    .map(({ name }) => name)
}

/** A consultation whose second advisor waits halfway through its answer. */
async function startMidAnswer() {
  const group = await startGroup({ discussion: { maxRounds: 1 }, ui: { theme: 'retro-amber' } })
  const { promise: gate, resolve: open } = Promise.withResolvers()
  group.script({ Bob: { reasoning: ['Hmm.'], text: ['Avoid ', 'it ', 'now.'], gate } })
  const asked = group.ask()
  await group.untilAsked('Bob')
  await expect.poll(async () => (await group.card()).messages[1].text).toBe('Avoid')
  const finish = () => {
    open()
    return asked
  }
  return { group, finish }
}

test('every route needs the token, in a header or the query', async () => {
  const { services } = await startGroup()
  const base = `${services.url}/advisor-group`
  const reads = ['config', 'settings', 'providers', 'shadow', 'models', 'test-connection', 'stream', 'live']
  const writes = ['config', 'settings', 'models', 'test-connection', 'stop', 'resume', 'starter-panel']
  const replies = await Promise.all([
    ...reads.map((path) => fetch(`${base}/${path}`)),
    ...writes.map((path) => fetch(`${base}/${path}`, { method: 'POST' })),
  ])
  expect(new Set(replies.map(({ status }) => status))).toEqual(new Set([401]))

  const { token } = await (await fetch(`${base}/boot-token`)).json()
  expect((await fetch(`${base}/config?token=${token}`)).status).toBe(200)
  expect((await fetch(`${base}/boot-token`, { headers: { origin: 'https://example.com' } })).status).toBe(403)
})

test('a poll shows text as it streams, and carries only what changed', async () => {
  const { group, finish } = await startMidAnswer()
  const { cursor, value } = await group.live()
  expect(value.look.theme).toBe('retro-amber')
  expect(value.messages[1]).toMatchObject({ state: 'streaming', reasoning: 'Hmm.' })
  expect(await group.live({ cursor })).toEqual({ ok: true, cursor, running: true })

  await finish()
  const later = await group.live({ cursor })
  expect(later.running).toBe(false)
  expect(later.value.messages.slice(0, 2)).toMatchObject([null, { state: 'done', text: 'Avoid it now.' }])
  expect(await group.live({ callId: 'unknown' })).toMatchObject({ running: false, value: { messages: [] } })
})

test('stream sends each new state as an event, and 204 once the last is known', async () => {
  const { group, finish } = await startMidAnswer()
  const { consultationId } = (await group.card()).run
  const stream = (query, headers) => group.routes.fetch(`stream?sessionId=${consultationId}${query}`, { headers })
  const field = (event, name) => new RegExp(`^${name}: (.*)$`, 'm').exec(event)?.[1]

  const response = await stream('&bootId=any')
  const first = await response.text()
  expect(response.headers.get('content-type')).toContain('text/event-stream')
  expect(JSON.parse(field(first, 'data')).messages[1].text).toBe('Avoid')
  const known = `&lastEventId=${field(first, 'id')}`
  expect(field(await (await stream(known)).text(), 'data')).toBeUndefined()

  await finish()
  const last = await (await stream(known)).text()
  expect(JSON.parse(field(last, 'data')).sitting.status).toBe('done')
  expect((await stream(known, { 'last-event-id': field(last, 'id') })).status).toBe(204)
  expect((await group.routes.fetch('stream?sessionId=nope')).status).toBe(404)
})

test('config is read and written whole, and a stale write gets 409', async () => {
  const { routes } = await startGroup()
  const { config, revision, dailyGuard } = (await routes.get('config')).body
  expect(dailyGuard).toEqual({ used: 0, enabled: true, limit: 50, remaining: 50 })
  const write = (maxRounds) =>
    routes.post('config', { config: { ...config, discussion: { maxRounds } }, expectedRevision: revision })

  expect(await write(9)).toMatchObject({ status: 400, body: { error: expect.stringContaining('maxRounds') } })
  expect((await write(4)).body.config.discussion).toMatchObject({ maxRounds: 4, style: 'relay' })
  expect((await write(3)).status).toBe(409)
  expect((await routes.get('settings')).body.overridden).toEqual(['discussion.maxRounds'])
})

test('providers and models list what can be chosen', async () => {
  const { routes } = await startGroup()
  const { providers, presets } = (await routes.get('providers')).body
  expect([providers.map(({ id }) => id), presets.length]).toEqual([['scripted', 'second'], 28])
  expect((await routes.get('models?provider=second')).body).toEqual({ ok: true, models: ['other'] })
  expect((await routes.get('test-connection?provider=scripted')).body).toMatchObject({ modelCount: 3 })

  const { url } = await serve(json({}, 401))
  expect((await routes.post('models', { provider: 'custom', baseURL: url })).status).toBe(422)
})

test('one click makes a panel that works, and never replaces one', async () => {
  const group = await startGroup({ advisors: [] })
  expect((await group.routes.post('starter-panel', { language: 'zh' })).body).toEqual({ ok: true, count: 3 })
  expect((await group.routes.post('starter-panel')).status).toBe(409)
  expect((await group.ask()).text).toMatch(/^3 of 3 advisors answered \(分析师/)
  expect((await group.card()).run.seats.map(({ model }) => model)).toEqual(['main', 'other', 'plain'])
})

describe('keys', () => {
  test.each([
    ['settings', (advisors) => ({ path: ['advisors'], value: advisors })],
    ['config', (advisors) => ({ config: { advisors } })],
  ])('one typed into %s goes to the credential store and its endpoint, and nowhere else', async (route, bodyOf) => {
    const group = await startGroup(solo(), { persistence: true })
    const { url, requests } = await serve(json({ error: { message: `Bad key ${KEY}` } }, 401), streams(chatEvents()))
    const saved = await group.routes.post(route, bodyOf([advisor('Ann', { baseURL: url, apiKey: KEY })]))
    const refused = await group.ask()
    const edited = saved.body.config.advisors.map((entry) => ({ ...entry, name: 'Anne', apiKey: '' }))
    await group.routes.post(route, bodyOf(edited))
    expect((await group.ask()).text).toContain('1 of 1 advisors answered (Anne)')

    expect(requests.map(({ headers }) => headers.authorization)).toEqual(Array(2).fill(`Bearer ${KEY}`))
    const views = await Promise.all(['config', 'settings', 'shadow', 'status', 'usage'].map(group.routes.get))
    expect(JSON.stringify([saved, refused, views])).not.toContain(KEY)
    expect(views[0].body.config.advisors[0].apiKeyMetaByProvider).toEqual({ second: { configured: true } })
    expect(views[1].body.secrets).toEqual(['advisors.0.apiKey'])
    expect(filesHolding(group.services.home, KEY)).toEqual([expect.stringContaining('credentials')])

    await group.routes.post(route, bodyOf([{ ...edited[0], clearApiKey: true }]))
    expect(filesHolding(group.services.home, KEY)).toEqual([])
  })

  test.each([
    [['advisors', '0', 'apiKey'], KEY, 'saved whole'],
    [
      ['advisors'],
      [advisor('Ann', { provider: 'openai', apiKey: KEY }), advisor('Ann')],
      'Two advisors have the id "ann"',
    ],
    [['advisors'], [advisor('Ann', { provider: 'openai', apiKey: KEY, temperature: 9 })], 'temperature'],
    [['advisors'], [advisor('Ann', { apiKeyEnv: KEY })], 'name of a variable'],
    [['advisors'], { apiKey: KEY }, 'expected array'],
    [['trigger'], { jev: { apiKey: KEY } }, 'cannot be saved as part of'],
  ])('a bad save at %j is refused without keeping or repeating the key', async (path, value, reason) => {
    const { routes, services } = await startGroup()
    const { status, body } = await routes.post('settings', { path, value })
    expect([status, body.error]).toEqual([400, expect.stringContaining(reason)])
    expect(body.error).not.toContain(KEY)
    expect(filesHolding(services.home, KEY)).toEqual([])
  })
})

describe('switching from dsh-advisor-group', () => {
  const OLD_ROW = {
    advisors: [advisor('Ann', { apiKey: '', baseURL: '', apiKeysByProvider: { openai: KEY }, thinking: 'enabled' })],
    discussion: { maxRounds: '1', parallel: true, stopOnConsensus: true, driverModel: { provider: '', model: '' } },
    trigger: { jev: { enabled: false, provider: 'openrouter', apiKey: KEY } },
    swarm: { routingTopN: 5, jev: { apiKey: KEY } },
  }

  test('its row loads without warnings and shows no key', async () => {
    const group = await startGroup(OLD_ROW)
    expect((await group.ask()).text).toContain('in 1 round, as a relay')
    const views = await Promise.all(['settings', 'config'].map(group.routes.get))
    expect(views[0].body.warnings).toEqual([])
    expect(JSON.stringify(views)).not.toContain(KEY)
  })

  test('its swarm block outlives our saves', async () => {
    expect(Config(OLD_ROW).swarm).toEqual(OLD_ROW.swarm)
    const group = await startGroup()
    const { settings } = group.services.ctx
    await settings.update('dsh-advisor-group', { swarm: { routingTopN: 5 } })
    const { config } = (await group.routes.get('config')).body
    expect((await group.routes.post('config', { config: { ...config, enabled: false, advisors: [] } })).status).toBe(
      200,
    )
    expect(settings.document['dsh-advisor-group']).toMatchObject({ enabled: false, swarm: { routingTopN: 5 } })
  })

  test('a session with its events opens only while ours is loaded, and we write none', async () => {
    const group = await startGroup(solo(), { persistence: true })
    const { turn } = await group.ask()
    expect(turn.events.filter(({ type }) => type.startsWith('advisor'))).toEqual([])
    const { session } = group.agent
    for (const name of ['start', 'message', 'delta', 'end', 'resume']) session.append(`advisor-group/${name}`, {})
    await group.services.ctx.sessions.flush(session)

    await group.restart()
    expect((await group.ask()).text).toMatch(/^1 of 1/)
    group.services = await group.services.restart()
    expect(KNOWN_SESSION_EVENT_TYPES.has('advisor-group/start')).toBe(false)
    await expect(group.services.resumeAgent(session.id)).rejects.toThrow('advisor-group/start')
  })
})
