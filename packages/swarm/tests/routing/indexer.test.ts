import { existsSync } from 'node:fs'
import { describe, expect, it, onTestFinished, vi } from 'vitest'
import { idsIn, idsOf, sampleSessions, startRouter } from './fixture.ts'

describe('the indexer', { timeout: 60_000 }, () => {
  it('waits after a change, then runs one pass for all changes and reports its progress', async () => {
    const { router, source, file } = startRouter()
    const progress = []
    source.read.mockImplementation(async () => {
      progress.push(router.status())
      return { messages: [] }
    })
    vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] })
    onTestFinished(() => vi.useRealTimers())
    router.changed()
    router.changed('billing')
    await vi.advanceTimersByTimeAsync(5000)
    expect(router.status()).toEqual({ state: 'waiting' })
    expect(existsSync(file)).toBe(false)

    await vi.advanceTimersByTimeAsync(5000)
    vi.useRealTimers()
    await expect.poll(() => router.status().state, { timeout: 50_000 }).toBe('ready')
    expect(source.list).toHaveBeenCalledOnce()
    expect(progress).toEqual([0, 1, 2].map((done) => ({ state: 'indexing', done, total: 3 })))
    expect(router.status()).toEqual({ state: 'ready', sessions: 3, unreadable: 0 })
  })

  it('searches what is there once the time that a question allows for catching up is over', async () => {
    const { router, source, sessions } = startRouter()
    await router.sync()
    source.list.mockReturnValueOnce(new Promise(() => {}))
    vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] })
    onTestFinished(() => vi.useRealTimers())
    router.changed('billing')
    const routing = router.route({ question: '配对失败', sessions, limit: 1, catchUpMs: 100 })
    await vi.advanceTimersByTimeAsync(100)

    expect(await routing).toMatchObject({ candidates: [{ sessionId: 'remote' }], index: { state: 'indexing' } })
  })

  it('reads only what changed, after a restart too', async () => {
    const first = startRouter()
    expect(await first.readByPass()).toEqual(['billing', 'parser', 'remote'])
    expect(await first.readByPass()).toEqual([])
    await first.router.dispose()

    const second = startRouter({ file: first.file })
    Object.assign(second.sessions[0], { revision: '2', messages: ['Refunds take a week.'] })
    expect(await second.readByPass()).toEqual(['billing'])
    expect(idsOf(await second.ask('refund'))).toEqual(['billing'])
    expect(idsOf(await second.ask('webhook'))).toEqual([])
    expect(idsIn(first.file)).toContain('parser')
  })

  it('without revisions, reads each session once per start and when told of a change', async () => {
    const sessions = sampleSessions().map((session) => ({ ...session, revision: undefined }))
    const first = startRouter({ sessions })
    await first.router.sync()
    first.router.changed('parser')
    expect(await first.readByPass()).toEqual(['parser'])
    expect(await startRouter({ sessions, file: first.file }).readByPass()).toHaveLength(3)
  })

  it.each([
    ['deleted', ({ sessions }) => sessions.shift()],
    ['excluded by id', ({ excluded }) => excluded.push('billing')],
    ['excluded by title', ({ excluded }) => excluded.push('Monday')],
    [
      'renamed to an excluded title',
      ({ excluded, sessions }) => {
        excluded.push('Private')
        Object.assign(sessions[0], { revision: '2', title: 'Private' })
      },
    ],
  ])('leaves nothing on disk of a session that is %s', async (_, change) => {
    const fixture = startRouter()
    await fixture.router.sync()
    expect(fixture.bytesOnDisk()).toContain('webhook')
    change(fixture)
    expect(await fixture.ask('webhook in Monday chores')).toMatchObject({ candidates: [], index: { sessions: 2 } })
    expect(fixture.bytesOnDisk()).not.toMatch(/ebhook|dempot|onday/)
  })

  it('hides an answer to a session that became private at once, and erases it in the next pass', async () => {
    const { router, sessions, excluded, ask, bytesOnDisk } = startRouter()
    const [billing] = sessions
    Object.assign(billing, { askers: ['parser'], messages: [...billing.messages, 'Zoltan earns ninety thousand.'] })
    expect(idsOf(await ask('What does Zoltan earn?'))).toEqual(['billing'])

    excluded.push('parser')
    Object.assign(billing, { askers: [], messages: billing.messages.slice(0, -1) })
    expect(idsOf(await router.route({ question: 'What does Zoltan earn?', sessions, limit: 3 }))).toEqual([])
    expect(idsOf(await ask('webhook'))).toEqual(['billing'])
    expect(bytesOnDisk()).not.toMatch(/oltan|ninet/)
  })

  it('follows a long session that grows, changes in the middle and shrinks', async () => {
    const { sessions, ask } = startRouter()
    const filler = Array.from({ length: 200 }, (_, index) => `Step ${index} went as planned. `.repeat(12))
    const becomes = (...messages) => Object.assign(sessions[0], { revision: crypto.randomUUID(), messages })
    const found = async () => [idsOf(await ask('walrus')), idsOf(await ask('pelican'))]

    becomes(...filler, 'walrus', ...filler)
    expect(await found()).toEqual([['billing'], []])
    becomes(...filler, 'walrus', ...filler, 'pelican')
    expect(await found()).toEqual([['billing'], ['billing']])
    becomes(...filler, ...filler, 'pelican')
    expect(await found()).toEqual([[], ['billing']])
    becomes('walrus')
    expect(await found()).toEqual([['billing'], []])
  })

  it('never reads a session excluded by id, reads one excluded by title once, and takes both back', async () => {
    const { excluded, readByPass } = startRouter()
    excluded.push('billing', 'Tidy')
    expect(await readByPass()).toEqual(['parser', 'remote'])
    expect(await readByPass()).toEqual([])
    excluded.length = 0
    expect(await readByPass()).toEqual(['billing', 'parser'])
  })

  it('counts a session that cannot be read, goes on, and tries it again', async () => {
    const { router, source, readByPass } = startRouter()
    source.read.mockRejectedValueOnce(new Error('torn log'))
    expect(await router.sync()).toEqual({ state: 'ready', sessions: 2, unreadable: 1 })
    expect(await readByPass()).toEqual(['billing'])
  })

  it('forgets nothing when sessions cannot be listed', async () => {
    const { router, source, file } = startRouter()
    await router.sync()
    source.list.mockRejectedValueOnce(new Error('disk unplugged'))
    expect(await router.sync()).toEqual({ state: 'failed', cause: 'disk unplugged' })
    expect(idsIn(file)).toHaveLength(3)
  })

  it('rebuilds from the source', async () => {
    const { router, sessions, ask, bytesOnDisk } = startRouter()
    await router.sync()
    sessions[0].messages = ['Refunds take a week.']
    expect(await router.rebuild()).toEqual({ state: 'ready', sessions: 3, unreadable: 0 })
    expect(idsOf(await ask('refund'))).toEqual(['billing'])
    expect(bytesOnDisk()).not.toContain('ebhook')
  })

  it('answers from what it has while a read hangs, and still obeys Stop and disposal', async () => {
    const { router, source, sessions } = startRouter()
    await router.sync()
    source.read.mockReturnValue(new Promise(() => {}))
    router.changed('parser')
    const request = { question: 'webhook', sessions, limit: 3 }
    expect(await router.route(request)).toMatchObject({
      candidates: [{ sessionId: 'billing' }],
      index: { state: 'indexing' },
    })

    const stop = new AbortController()
    const stopped = router.route({ ...request, signal: stop.signal })
    stop.abort(new Error('Stop'))
    await expect(stopped).rejects.toThrow('Stop')

    await expect.poll(() => source.read.mock.calls.length, { timeout: 50_000 }).toBe(4)
    await router.dispose()
    await router.dispose()
    expect(source.read.mock.lastCall[1].aborted).toBe(true)
  })
})
