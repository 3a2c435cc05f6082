import { mkdirSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { useHost } from '@dsh-confer/testkit/e2e'
import { beforeAll, expect, test } from 'vitest'
import { serveJev } from '../jev.ts'
import { calling, obedient, questionIn } from '../script.ts'

const host = useHost({ plugins: ['swarm'], script: obedient(), web: false })

const example = (name) => fileURLToPath(new URL(`../../../../examples/swarm-${name}.patch.yml`, import.meta.url))
const formerRow = (swarm) => ({ id: 'dsh-advisor-group', config: { swarm } })

async function run(patch, task) {
  host.patch = patch
  host.model.use(obedient())
  return (await host.headless(task)).stdout
}

beforeAll(() => run([], 'Salary bands are reviewed by the committee each March'))

test('the packed plugin finds the session that knows, and consults Jev', async () => {
  const jev = await serveJev()
  const row = { id: 'swarm', config: { routingEngine: 'jev', jev: jev.config } }
  const stdout = await run([row], calling('ask_session', { question: 'When are bands reviewed?' }))
  expect(stdout).toMatch(/These sessions may know[^]+each March/)
  expect(jev.requests).toMatchObject([{ state: 'When are bands reviewed?' }])
})

test('the Jev example loads', async () => {
  expect(await run([example('jev')], calling('list_sessions'))).toContain('Salary bands')
})

test('headless cannot wake a session, so it asks a copy unless told not to, as the do-not-disturb example always does', async () => {
  const task = calling('ask_session', { target: 'salary bands are', question: 'Which month?' })
  expect(await run([example('do-not-disturb')], task)).toContain('Re: Which month?')
  expect(host.model.requests.find(questionIn).allText).toContain('each March')

  const title = 'Salary bands are reviewed by the'
  const ask = (how) => run([], calling('ask_session', { target: title, question: 'Up?', ...how }))
  expect(await ask({})).toMatch(/cannot be woken here, so a copy was asked[^]+Re: Up\?/)
  expect(await ask({ via: 'session' })).toMatch(/delivery-failed.+"copy"/)
})

/** A session that an earlier test made private would stay so. */
const forgetMarks = () => rmSync(join(host.home, 'storages/confer/privacy.sqlite'), { force: true })

test.each([
  ['the private-sessions example', example('private-sessions')],
  ["dsh-advisor-group's swarm block", formerRow({ routingExclude: ['salary'] })],
])('%s hides a session', async (_name, patch) => {
  forgetMarks()
  const stdout = await run([patch], calling('list_sessions'))
  expect(stdout).toContain('<sessions>')
  expect(stdout).not.toContain('Salary bands are reviewed')
})

test.runIf(host.line === '0.2')("that block also hides it from another profile's patch", async () => {
  const profile = join(host.home, 'profiles/other')
  mkdirSync(profile)
  forgetMarks()
  writeFileSync(join(profile, 'cordis.patch.yml'), JSON.stringify([formerRow({ routingExclude: ['salary'] })]))

  const stdout = await run([], calling('list_sessions'))
  expect(stdout).toContain('<sessions>')
  expect(stdout).not.toContain('Salary bands are reviewed')
})

test('switched off in that block, it adds no tools until its own row says otherwise', async () => {
  await run([formerRow({ enabled: false })], 'Hello')
  expect(host.model.requests[0].toolNames).not.toContain('ask_session')
  await run([formerRow({ enabled: false }), { id: 'swarm', config: { enabled: true } }], 'Hello')
  expect(host.model.requests[0].toolNames).toContain('ask_session')
})
