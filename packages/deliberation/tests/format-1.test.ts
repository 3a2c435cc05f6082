import { restoredHome } from '@dsh-confer/testkit'
import { expect, test } from 'vitest'
import served from './format-1.json' with { type: 'json' }
import { mount } from './mount.ts'

test.each(Object.entries(served))('%s reads as it did in format 1', async (_what, { path, reply }) => {
  const home = restoredHome({ deliberation: new URL('format-1.sql', import.meta.url) })
  const { routes } = await mount({}, { home })
  expect((await routes.get(path)).body).toMatchObject(reply)
})

test('a diagnostic that was stored in English is served in Chinese too', async () => {
  const home = restoredHome({ deliberation: new URL('format-1.sql', import.meta.url) })
  const { routes } = await mount({}, { home })
  const bodies = await Promise.all(Object.values(served).map(async ({ path }) => (await routes.get(path)).body))
  const reasons = bodies.flatMap(({ value }) => value?.branches ?? []).map(({ progress }) => progress.why?.zh)
  expect(reasons).toEqual(expect.arrayContaining(['该分支尚未结束，宿主就已退出。', '出现错误。（HTTP 401: Bad key）']))
})
