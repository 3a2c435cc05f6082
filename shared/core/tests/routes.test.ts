import { request } from 'node:http'
import * as v from 'valibot'
import { expect, test } from 'vitest'
import { liveUpdate } from '../src/web/index.ts'
import { mount } from './mount.ts'

async function serve() {
  const { host, routes } = await mount({ web: true })
  routes.post('echo', v.object({ count: v.number() }), (body) => body)
  const api = host.routes('probe')
  const { token } = (await api.get('boot-token')).body
  // `fetch` will not send a Host header of our choosing.
  const statusOf = (path, headers) =>
    new Promise((resolve) =>
      request(`${host.url}/probe/${path}`, { headers }, (reply) => resolve(reply.resume().statusCode)).end(),
    )
  return { api, token, statusOf }
}

test('content needs the token, in a header or the query', async () => {
  const { token, statusOf } = await serve()

  expect(await statusOf('status')).toBe(401)
  expect(await statusOf('status', { 'x-probe-token': 'x'.repeat(token.length) })).toBe(401)
  expect(await statusOf('status', { 'x-probe-token': token })).toBe(200)
  expect(await statusOf(`status?token=${token}`)).toBe(200)
})

test.each([
  { origin: 'https://elsewhere.example' },
  { origin: 'http://127.0.0.1:1' },
  { origin: 'null' },
  { host: 'rebound.example' },
  { host: '127.0.0.1.rebound.example' },
  { 'sec-fetch-site': 'cross-site' },
  { 'sec-fetch-site': 'same-site' },
])('a request with %j gets nothing, even with the token', async (headers) => {
  const { token, statusOf } = await serve()

  expect(await statusOf('boot-token', headers)).toBe(403)
  expect(await statusOf('status', { ...headers, 'x-probe-token': token })).toBe(403)
})

test('a bad body is refused with its cause', async () => {
  const { api } = await serve()

  expect((await api.post('echo', { count: 1 })).body).toEqual({ ok: true, count: 1 })
  expect((await api.post('echo', {})).body.error).toBe('Invalid count: it is missing.')
  expect((await api.post('echo', { count: 'secret' })).body.error).toBe('Invalid count: expected number.')
  expect((await api.post('echo', { count: 'x'.repeat(300_000) })).status).toBe(413)
  expect((await api.fetch('echo', { method: 'POST', body: '{' })).status).toBe(400)
  expect((await api.post('usage', { perTurn: -1, perDay: null })).status).toBe(400)
  expect((await api.get('echo')).status).toBe(404)
})

test.each([
  ['settings', { path: [] }, 'Invalid path: expected it to be filled in.'],
  ['settings', { path: Array(9).fill('a') }, 'Invalid path: expected at most 8 entries.'],
  ['settings', { path: ['a'.repeat(201)] }, 'Invalid path.0: expected at most 200 characters.'],
  ['usage', { perTurn: 1.5, perDay: null }, 'Invalid perTurn: expected a whole number.'],
])('a refusal by %s states the limit %#', async (route, body, error) => {
  const { api } = await serve()
  expect(await api.post(route, body)).toEqual({ status: 400, body: { ok: false, error } })
})

test('a poll carries the value only when it has changed', () => {
  const { cursor } = liveUpdate({ n: 1 }, true, undefined)

  expect(liveUpdate({ n: 1 }, false, cursor)).toEqual({ cursor, running: false })
  expect(liveUpdate({ n: 2 }, true, cursor).value).toEqual({ n: 2 })
})

test('one request reads many routes, each of which fails alone, and none of which acts', async () => {
  const { host, routes } = await mount({ web: true })
  routes.get('word', v.object({ id: v.string() }), ({ id }) => ({ id }))
  routes.post('act', v.object({}), () => ({}))
  const api = host.routes('probe')

  const { body } = await api.post('read-many', { paths: ['word?id=a%20b', 'word', 'act'] })

  expect(body.results).toEqual([
    { ok: true, value: { id: 'a b' } },
    { ok: false, status: 400, error: 'Invalid id: it is missing.' },
    { ok: false, status: 404, error: 'There is no such route.' },
  ])
  expect((await api.post('read-many', { paths: Array(101).fill('word?id=a') })).status).toBe(400)
})
