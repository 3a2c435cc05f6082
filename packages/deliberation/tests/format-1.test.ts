import { restoredHome } from '@dsh-confer/testkit'
import { expect, test } from 'vitest'
import served from './format-1.json' with { type: 'json' }
import { mount } from './mount.ts'

test.each(Object.entries(served))('%s reads as it did in format 1', async (_what, { path, reply }) => {
  const home = restoredHome({ deliberation: new URL('format-1.sql', import.meta.url) })
  const { routes } = await mount({}, { home })
  expect((await routes.get(path)).body).toMatchObject(reply)
})
