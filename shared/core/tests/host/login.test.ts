import { expect, test } from 'vitest'
import { mount } from '../mount.ts'

// A guest of the real host needs a second device, so its login is faked here.
test.each([
  ['owner', 200],
  ['guest', 403],
])('the %s of a host with a login gets %i', async (kind, status) => {
  const { host } = await mount({ web: true })
  host.ctx.provide('connection', { admit: () => ({ peer: { principal: { kind } } }) })

  expect((await fetch(new URL('/probe/boot-token', host.url))).status).toBe(status)
})
