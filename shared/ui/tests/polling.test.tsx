import { afterEach, beforeEach, expect, onTestFinished, test, vi } from 'vitest'
import { dock, useLive } from '../src/index.ts'
import { createPoller } from '../src/poller.ts'
import { loadClient, serve } from './host.ts'

beforeEach(() => void vi.useFakeTimers())
afterEach(() => void vi.useRealTimers())

const pass = (milliseconds) => vi.advanceTimersByTimeAsync(milliseconds)
const update = (cursor, running, value) => ({ ok: true, value: { cursor, running, value } })
const failure = (status) => ({ ok: false, status, error: 'failed' })

/** The last reply repeats. */
function follow(replies, { active = false, merge } = {}) {
  const get = vi.fn(async () => (replies.length > 1 ? replies.shift() : replies[0]))
  const notify = vi.fn()
  const poller = createPoller({ poll: get }, 'live?id=1', merge)
  const stop = poller.watch({ active, notify })
  onTestFinished(stop)
  return { get, notify, poller, stop }
}

test('polls with the cursor until the work ends, and redraws only on news', async () => {
  const { get, notify, poller } = follow([update('a b', true, 1), update('a b', true), update('c', false, 2)])
  await pass(60_000)
  expect(get.mock.calls.flat()).toEqual(['live?id=1', 'live?id=1&cursor=a%20b', 'live?id=1&cursor=a%20b'])
  expect(notify).toHaveBeenCalledTimes(2)
  expect(poller.state).toEqual({ value: 2, running: false, disconnected: false })
})

test('asks once when nothing runs, and starts again on refresh', async () => {
  const replies = [update('1', false, 'a'), update('2', true, 'b'), update('3', false, 'c')]
  const { get, poller } = follow(replies, { merge: (previous, next) => previous + next })
  await pass(60_000)
  expect(get).toHaveBeenCalledTimes(1)
  poller.refresh()
  await pass(60_000)
  expect(poller.state.value).toBe('abc')
})

test('holds a refresh until the request in flight has ended', async () => {
  const slow = Promise.withResolvers()
  const { get, poller } = follow([slow.promise, update('2', false, 'new')])
  await pass(1)
  poller.refresh()
  await pass(1000)
  expect(get).toHaveBeenCalledTimes(1)
  slow.resolve(update('1', false, 'old'))
  await pass(10)
  expect(poller.state.value).toBe('new')
})

test('makes no request from a hidden tab or after the last watcher has left', async () => {
  const hidden = vi.spyOn(document, 'hidden', 'get').mockReturnValue(true)
  const { get, stop } = follow([update('1', true, 1)])
  await pass(5000)
  expect(get).not.toHaveBeenCalled()
  hidden.mockReturnValue(false)
  document.dispatchEvent(new Event('visibilitychange'))
  await pass(120)
  stop()
  await pass(5000)
  expect(get).toHaveBeenCalledTimes(2)
})

test('backs off while disconnected, keeps the value, and learns how the work ended', async () => {
  const replies = [update('1', true, 'partial'), failure(0)]
  const { get, poller } = follow(replies)
  await pass(10_000)
  expect(get).toHaveBeenCalledTimes(7)
  expect(poller.state).toMatchObject({ value: 'partial', running: false, disconnected: true })
  replies[0] = update('2', false, 'interrupted')
  await pass(5000)
  expect(poller.state).toEqual({ value: 'interrupted', running: false, disconnected: false })
})

test('stops when the route refuses', async () => {
  const { get, poller } = follow([update('1', true, 1), failure(404)])
  await pass(60_000)
  expect(get).toHaveBeenCalledTimes(2)
  expect(poller.state).toMatchObject({ failure: { status: 404 }, disconnected: false })
})

test('views of one path share requests, poll while active, and read once more at the end', async () => {
  let value = 'first'
  const requestsTo = serve({ live: () => ({ cursor: value, running: false, value }) })
  const Mark = ({ sessionRunning }) => <p>{useLive('live', { active: sessionRunning }).value}</p>
  const host = loadClient([dock((props) => [<Mark {...props} />, <Mark {...props} />])])
  host.show()
  await vi.waitFor(() => expect(host.element.textContent).toBe('firstfirst'))
  await pass(60_000)
  expect(requestsTo('live')).toHaveLength(1)

  host.show({ running: true })
  await vi.waitFor(() => expect(requestsTo('live').length).toBeGreaterThan(3))
  value = 'last'
  host.show({ running: false })
  await vi.waitFor(() => expect(host.element.textContent).toBe('lastlast'))
  await pass(200)
  const total = requestsTo('live').length
  await pass(60_000)
  expect(requestsTo('live')).toHaveLength(total)
})
