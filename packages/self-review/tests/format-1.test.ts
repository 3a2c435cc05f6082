import { restoredHome } from '@dsh-confer/testkit'
import { expect, test } from 'vitest'
import { OK, replies } from './fixtures.ts'
import served from './format-1.json' with { type: 'json' }
import { mount } from './mount.ts'

function upgrade(config = {}) {
  const home = restoredHome({ 'self-review': new URL('format-1.sql', import.meta.url) })
  return mount(replies(OK), config, { home })
}

test.each(Object.entries(served))('%s reads as it did in format 1', async (_what, { path, reply }) => {
  const { get } = await upgrade()
  expect(await get(path)).toMatchObject(reply)
})

test.each([
  ['off', { enabled: true }],
  ['on', { enabled: false }],
])('a session that was switched %s stays so', async (state, config) => {
  const { host } = await upgrade(config)
  const agent = await host.createAgent({ id: `session-${state}` })
  expect((await host.command(agent, '/self-review')).text).toContain(`is ${state} for this session`)
})

test('a stored draft can be discarded, and the other stays', async () => {
  const { get, post } = await upgrade()
  await post('discard', { sessionId: 'session-crashed' })
  expect((await get('undelivered?sessionId=session-crashed')).drafts).toEqual([])
  expect((await get('undelivered?sessionId=session-stopped')).drafts).toHaveLength(1)
})
