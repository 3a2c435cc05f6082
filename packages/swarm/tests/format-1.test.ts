import { restoredHome, until } from '@dsh-confer/testkit'
import { expect, test } from 'vitest'
import served from './format-1.json' with { type: 'json' }
import { startHive } from './hive.ts'
import { postedIn } from './script.ts'

const upgrade = () => startHive({ home: restoredHome({ swarm: new URL('format-1.sql', import.meta.url) }) })

test.each(Object.entries(served))('%s reads as it did in format 1', async (_what, { path, reply }) => {
  const { routes } = await upgrade()
  expect((await routes.get(path)).body).toMatchObject(reply)
})

test('ask_result lists what a session asked, newest first', async () => {
  const hive = await upgrade()
  const { results } = await hive.call(await hive.session('Alpha', { id: 'session-alpha' }), 'ask_result')

  expect(results).toMatchObject([
    { state: 'interrupted', error: 'host-stopped' },
    { state: 'done', answer: 'Re: Any news?', deliveredBack: true },
    { state: 'interrupted', error: 'stopped' },
    { state: 'timeout' },
    { state: 'error', error: 'no-answer' },
    { state: 'done', answer: 'Re: Up?', targetSessionId: 'session-gamma' },
    { state: 'done', answer: 'Re: Up?', targetSessionId: 'session-beta' },
    { state: 'done', answer: 'Re: Which host?' },
    { state: 'done', answer: 'Re: Which port?' },
  ])
})

test('an answer that was due is posted once, and one that was posted is not posted again', async () => {
  const hive = await upgrade()
  await hive.session('Alpha', { id: 'session-alpha' })
  await hive.session('Delta', { id: 'session-delta' })
  await hive.restart()
  const [alpha, delta] = [await hive.host.resumeAgent('session-alpha'), await hive.host.resumeAgent('session-delta')]
  await until('the answer to be posted', () => postedIn(delta.session.events).length)
  await delta.whenIdle()

  expect(postedIn(delta.session.events).map(({ data }) => data.content[0].text)).toEqual([
    expect.stringContaining('Slow answer'),
  ])
  expect(postedIn(alpha.session.events)).toEqual([])
})

test('a stored role still names its session', async () => {
  const hive = await upgrade()
  await hive.session('Beta', { id: 'session-beta' })
  const answer = await hive.ask(await hive.session('Other'), { target: 'Billing', question: 'Up?' })
  expect(answer).toMatchObject({ targetSessionId: 'session-beta', answer: 'Re: Up?' })
})
