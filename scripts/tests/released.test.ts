import { readFileSync } from 'node:fs'
import { startServices } from '@dsh-confer/testkit'
import { expect, test } from 'vitest'
import { parse } from 'yaml'
import { packageDirOf } from '../packages.ts'
import { declaredBy, offeredBy } from './offered.ts'

const { all, ...plugins } = parse(readFileSync(new URL('released.yml', import.meta.url), 'utf8'))

function missing(released, present) {
  return Object.entries(released).flatMap(([kind, names]) =>
    names.filter((name) => !present[kind].includes(name)).map((name) => `${kind}: ${name}`),
  )
}

/** A POST gets a body that is not JSON, so that it is refused before it can do anything. */
async function servedOf(routes, host) {
  async function answerTo(method, base, path) {
    const response = await host.routes(base).fetch(path, method === 'POST' ? { method, body: '{' } : {})
    return `${response.status} ${await response.text()}`
  }
  const served = []
  for (const route of routes) {
    const [, method, base, path] = /^(\w+) \/([^/]+)\/(.+)$/.exec(route)
    if ((await answerTo(method, base, path)) !== (await answerTo(method, base, 'no-such-route'))) served.push(route)
  }
  return served
}

test.each(Object.entries(plugins))('%s still offers all that it released', async (name, { required, ...released }) => {
  await using host = await startServices({ web: true })
  const offered = await offeredBy(packageDirOf(name), host)
  const routes = await servedOf(released.routes, host)
  expect(missing(released, { ...declaredBy(packageDirOf(name)), ...offered, routes })).toEqual([])

  // A new argument may require its own parts, but a call that was complete must stay so.
  const known = [...released.tools, ...released.arguments]
  const demanded = offered.required.filter((path) => known.includes(path.slice(0, path.lastIndexOf('.'))))
  expect(demanded.filter((path) => !required.includes(path))).toEqual([])
})

test('the meta-package still offers all that it released', () => {
  expect(missing(all, declaredBy(packageDirOf('all')))).toEqual([])
})
