import { expect, test } from 'vitest'
import { createApi } from '../src/api.ts'
import { refusal, serve } from './host.ts'

test('fetches the token on first use, and once more after the host restarts', async () => {
  let token = 'before'
  const requestsTo = serve({
    'boot-token': () => ({ token }),
    echo: (request) => (request.token === token ? request.body : refusal(401, 'stale')),
  })
  const api = createApi('dsh-demo')
  expect(requestsTo('boot-token')).toHaveLength(0)
  expect(await api.post('echo', { n: 1 })).toEqual({ ok: true, value: { n: 1 } })

  token = 'after'
  const results = await Promise.all([api.post('echo', { n: 2 }), api.post('echo', { n: 3 })])
  expect(results.map((result) => result.value.n)).toEqual([2, 3])
  expect(requestsTo('boot-token')).toHaveLength(2)
})

test('gives up after a second 401', async () => {
  const requestsTo = serve({ echo: () => refusal(401, 'stale') })
  expect(await createApi('dsh-demo').get('echo')).toEqual({ ok: false, status: 401, error: 'stale' })
  expect(requestsTo('echo')).toHaveLength(2)
})

test('does not remember a failure to get the token', async () => {
  let up = false
  serve({ 'boot-token': () => (up ? { token: 't' } : Promise.reject(new Error('offline'))), echo: () => ({}) })
  const api = createApi('dsh-demo')
  expect(await api.get('echo')).toEqual({ ok: false, status: 0, error: 'DSH does not answer.' })
  up = true
  expect((await api.get('echo')).ok).toBe(true)
})

test('names a reply that is a page, as when the server half is not loaded', async () => {
  serve({ 'boot-token': () => new Response('<html>') })
  expect((await createApi('dsh-demo').get('echo')).error).toMatch('The plugin does not answer')
})

test("an error comes in the user's language, or as it is if the server has no Chinese for it", async () => {
  const reply = (body) => () => Response.json({ ok: false, ...body }, { status: 409 })
  serve({ both: reply({ error: 'Taken.', zh: '已占用。' }), one: reply({ error: 'Odd.' }) })
  const api = createApi('dsh-demo', () => 'zh')
  const results = [await api.get('both'), await api.poll('both'), await api.post('one', {})]
  expect(results.map(({ error }) => error)).toEqual(['已占用。', '已占用。', 'Odd.'])
  expect((await createApi('dsh-demo').get('both')).error).toBe('Taken.')
})

test('polls made together share requests, and each gets its own reply', async () => {
  const requestsTo = serve({
    'read-many': ({ body }) => ({ results: body.paths.map((value) => ({ ok: true, value })) }),
  })
  const api = createApi('dsh-demo')
  const paths = Array.from({ length: 150 }, (_, index) => `marks?id=${index}`)
  const results = await Promise.all(paths.map((path) => api.poll(path)))
  expect(results.map(({ value }) => value)).toEqual(paths)
  expect(requestsTo('read-many')).toHaveLength(2)
})
