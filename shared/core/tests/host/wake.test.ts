import { afterEach, describe, expect, it, vi } from 'vitest'
import { wakeSession } from '../../src/host/wake.ts'
import { hostWith } from './fake-host.ts'

const agent = { id: 'cold' }

const lookup = (resolve) => ({ typert: { lookups: { get: () => ({ resolve }) } } })

afterEach(() => vi.useRealTimers())

describe('wakeSession', () => {
  it('gives a live agent without resuming anything', async () => {
    const resolve = vi.fn()
    const ctx = hostWith({ agents: { get: () => agent }, ...lookup(resolve) })
    expect(await wakeSession(ctx, 'cold')).toEqual({ ok: true, value: agent })
    expect(resolve).not.toHaveBeenCalled()
  })

  it.each([
    [
      'the agent lookup',
      lookup(() => Promise.reject(Object.assign(new Error('no'), { failure: { message: 'held' } }))),
    ],
    ['the session controller', { sessionController: { resolveAgent: async () => ({ error: { message: 'held' } }) } }],
  ])('passes on why %s refused', async (_name, services) => {
    expect(await wakeSession(hostWith(services), 'cold')).toMatchObject({ failure: { message: 'held' } })
  })

  it('says so when the host cannot wake sessions', async () => {
    const ctx = hostWith(lookup(() => undefined))
    expect(await wakeSession(ctx, 'cold')).toMatchObject({ failure: { cause: 'unavailable' } })
  })

  it('gives up on a host that never answers', async () => {
    vi.useFakeTimers()
    const waking = wakeSession(hostWith(lookup(() => new Promise(() => {}))), 'cold')
    await vi.runAllTimersAsync()
    expect(await waking).toMatchObject({ failure: { cause: 'timeout' } })
  })
})
