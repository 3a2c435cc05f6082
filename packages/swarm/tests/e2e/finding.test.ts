import { existsSync, readdirSync, readFileSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { DatabaseSync } from 'node:sqlite'
import { useBrowser, useHost } from '@dsh-confer/testkit/e2e'
import { expect, test } from 'vitest'
import { INDEX_LAYOUT } from '../../src/routing/layout.ts'
import { textIn } from '../routing/fixture.ts'
import { calling, obedient } from '../script.ts'
import { sessionsOn } from './sessions.ts'

const ERROR = "UnicodeDecodeError: 'utf-8' codec can't decode byte 0xff in position 17: invalid start byte"

const host = useHost({ plugins: ['swarm'], files: { 'last-run.log': `collected 3 items\n${ERROR}\n` } })
const inBrowser = useBrowser(host)
const { session, ask, call } = sessionsOn(host)

const routes = () => host.routes('dsh-swarm')
const storage = (name) => join(host.home, 'storages/confer', name)
const indexText = () => textIn(storage('swarm-index.sqlite'))
const reindex = () => routes().post('index/rebuild', {})
const use = () => host.model.use(obedient((request) => request.toolResults.length > 0 && 'Done.'))
const rename = (sessionId, title) => host.rpc.call('session/rename', { sessionId, title })
const fork = async (sessionId) => (await host.rpc.call('session/fork', { sessionId })).sessionId
const idsOf = ({ sessions }) => sessions.map(({ sessionId }) => sessionId)

async function inEachLook(app, name) {
  await app.screenshot(`swarm-${name}-light`)
  await app.setTheme('dark')
  await app.setLocale('zh')
  await app.screenshot(`swarm-${name}-dark-zh`)
  await app.setLocale('en')
  await app.setTheme('light')
}

test(
  'an error, a file, a name, a command and the middle of a long talk each find the session that did the work',
  inBrowser(async (app) => {
    use()
    const [fixer, reader, curious] = [await session('Monday'), await session('Tuesday'), await session('Wednesday')]
    const bash = (command) => ({ command, description: 'Run it' })
    await call(fixer, 'bash', bash('tail --lines=50 last-run.log; env SUITE=nightly-imports false'))
    await call(fixer, 'write', { file_path: 'src/invoice.py', content: 'def parse_invoice(raw):\n    return raw\n' })
    const filler = 'The rollout went as planned. '.repeat(6000)
    await host.rpc.prompt(fixer, `${filler}The walrus certificate expires in March. ${filler}`)
    await call(reader, 'read', { file_path: 'src/invoice.py' })
    await call(curious, 'bash', bash('ls src'))
    await ask(curious, { question: `Who has seen ${ERROR}` })
    const coder = await session('Thursday', { preset: host.codePreset })
    const code = "return await tools.write({ file_path: 'docs/tariffs.md', content: 'Zones' })"
    await call(coder, 'run_code', { code, description: 'Write it' })
    await reindex()
    expect(idsOf(await ask(curious, { question: 'tariffs.md' }))).toEqual([coder])

    for (const [question, excerptFrom] of [
      [ERROR.replace('17', '2048'), 'error'],
      ['Who touched invoice.py?', 'changed'],
      ['parseInvoice', 'changed'],
      ['When does the walrus certificate expire?', 'conversation'],
      ['SUITE=nightly-imports', 'command'],
    ]) {
      const { sessions } = await ask(await session('Asker'), { question })
      expect({ question, ...sessions[0] }).toMatchObject({ question, sessionId: fixer, excerptFrom })
    }

    const missed = await ask(await session('Asker'), {
      question: 'Was the walrus certificate renewed or revoked lately?',
    })
    expect(missed.sessions).toEqual([])
    expect(missed.text).toMatch(/No session fits[^]+The nearest[^]+expires in March/)

    await app.open(await session('Last asker'))
    await app.send(calling('ask_session', { question: '谁改过发票解析？', phrasings: ['src/invoice.py', ERROR] }))
    await app.see('Done.')
    await app.openRuns()
    await app.see('Changed src/invoice.py')
    await app.see('Only asked')
    await inEachLook(app, 'excerpts')
    expect(app.errors).toEqual([])
  }),
)

test('a key in a message, a command or an error is masked before it is indexed', async () => {
  use()
  const key = `sk-${'q7'.repeat(16)}`
  const keeper = await session('Keys', { says: `The gateway takes ${key}` })
  await call(keeper, 'bash', {
    command: `echo "AuthError: the turnstile refused ${key}"; false`,
    description: 'Try it',
  })
  await reindex()
  expect(indexText()).toContain('The gateway takes [masked]')
  expect(indexText()).toContain('AuthError: the turnstile refused [masked]')
  expect(indexText()).not.toContain('q7q7')
})

test('a private session stays so through a rename, an archive and a restart, with its fork and its questions', async () => {
  use()
  const review = await session('Salary review', { says: 'Zoltan earns ninety thousand.' })
  const courier = await session('Parcels', { says: 'Vans leave at dawn.' })
  const third = await session('Third')
  const forked = await fork(review)
  await rename(forked, 'Plans')
  await ask(review, { target: courier, question: 'Can we afford a raise for Quentin?' })
  await reindex()
  expect(indexText()).toMatch(/Zoltan[^]*Quentin|Quentin[^]*Zoltan/)

  await routes().post('settings', { path: ['routingExclude'], value: ['salary，nothing here'] })
  await expect.poll(indexText).not.toMatch(/oltan|uentin|ninet/)
  for (const name of readdirSync(storage('')).filter((file) => file.startsWith('swarm-index'))) {
    expect(existsSync(storage(name)) && readFileSync(storage(name), 'latin1')).not.toMatch(/oltan|uentin|Salary/)
  }

  const expectHidden = async () => {
    await reindex()
    const listed = idsOf(await call(third, 'list_sessions'))
    expect([courier, review, forked].filter((id) => listed.includes(id))).toEqual([courier])
    expect(indexText()).not.toMatch(/oltan|uentin/)
    expect(idsOf(await ask(third, { question: 'When do vans leave?' }))[0]).toBe(courier)
  }
  await rename(review, 'Compensation 2027')
  await expectHidden()
  await host.rpc.call('workspace/archiveSession', { sessionId: review })
  await host.restart()
  await expectHidden()
})

test('an index in format 1 is rebuilt after a start, without a question or a click', async () => {
  await host.stop()
  for (const end of ['', '-wal', '-shm']) rmSync(storage(`swarm-index.sqlite${end}`), { force: true })
  const old = new DatabaseSync(storage('swarm-index.sqlite'))
  old.exec(`${INDEX_LAYOUT.migrations[0]}; PRAGMA user_version = 1; INSERT INTO passages VALUES (4096, 'A leftover')`)
  old.close()
  await host.start()

  const status = async () => JSON.stringify((await routes().get('status')).body)
  await expect.poll(status, { timeout: 60_000 }).toContain('Sessions indexed')
  expect(indexText()).toContain(ERROR)
  expect(indexText()).not.toMatch(/leftover|oltan/)
})

test(
  'the page shows what each word matches, and its switches and the command hold in a headless run',
  inBrowser(async (app) => {
    use()
    const [diary, taxes] = [await session('Diary'), await session('Taxes')]
    await host.rpc.command(diary, '/swarm private')
    await app.open()
    await app.send('/swarm private')
    await app.see('This session is private')
    await app.screenshot('swarm-private-command')

    const dialog = await app.openSettings('Swarm')
    const switchOf = (name) => dialog.getByRole('switch', { name: `Keep ${name} private` })
    await dialog.getByText('“salary” keeps 2 private').waitFor()
    await dialog.getByText('“nothing here” keeps no session private').waitFor()
    expect(await switchOf('Diary').isChecked()).toBe(true)
    await dialog.getByLabel('Private sessions', { exact: true }).fill('parcels, courier')
    await dialog.getByLabel('Find a session', { exact: true }).fill('tax')
    await dialog.getByText('“parcels” keeps 1 private: Parcels').waitFor()
    await dialog.getByText('“salary” is no longer listed').waitFor()
    await switchOf('Taxes').click()
    await expect.poll(() => switchOf('Taxes').isChecked()).toBe(true)
    await dialog.getByLabel('Find a session', { exact: true }).fill('')
    await dialog.getByRole('group', { name: 'Which sessions are private' }).scrollIntoViewIfNeeded()
    await inEachLook(app, 'private')
    await app.page.setViewportSize({ width: 420, height: 900 })
    await dialog.getByRole('group', { name: 'Which sessions are private' }).scrollIntoViewIfNeeded()
    await app.screenshot('swarm-private-narrow')
    expect(app.errors).toEqual([])

    await app.page.route('**/dsh-swarm/settings', (route) =>
      route.request().method() === 'POST' ? route.abort() : route.fallback(),
    )
    await dialog.getByLabel('Private sessions', { exact: true }).fill('parcels, bonus')
    await app.closeSettings()
    await app.see(/Not saved in Swarm[^]*Private sessions/)
    await app.screenshot('swarm-private-not-saved')

    host.model.use(obedient())
    const listed = async () => (await host.headless(calling('list_sessions'))).stdout
    expect(await listed()).not.toMatch(new RegExp(`${diary}|${taxes}|Parcels|Plans`))
    await host.rpc.command(diary, '/swarm private off')
    expect(await listed()).toContain(diary)
  }),
)
