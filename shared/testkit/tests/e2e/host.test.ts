import { join } from 'node:path'
import { expect, test, vi } from 'vitest'
import { expectSessionSurvivesRemoval, Host, until, useBrowser, useHost } from '../../src/vitest/e2e.ts'

vi.stubEnv('OPENAI_API_KEY', 'must-not-reach-the-host')

const plugin = join(import.meta.dirname, '../sample-plugin')
const host = useHost({
  plugins: [plugin],
  patch: [{ id: 'sample', config: { greeting: 'Ahoy' } }],
  files: { 'docs/note.txt': 'a walrus' },
})
const inBrowser = useBrowser(host)

function callThenRepeat(name, args) {
  host.model.use(({ toolResults: [result] }) =>
    result ? `Result: ${result.text}` : { toolCalls: [{ name, arguments: args }] },
  )
}

test('a packed plugin runs headless, patched, and with no key of ours', async () => {
  callThenRepeat('greet')
  expect(await host.headless('Greet me')).toMatchObject({ exitCode: 0, stdout: 'Result: Ahoy DEEPSEEK_API_KEY' })
  expect(host.model.requests).toHaveLength(2)
})

test('a web session reads the workspace on the selected model, and runs commands', async () => {
  callThenRepeat('read', { file_path: 'docs/note.txt' })
  const sessionId = await host.rpc.createSession()
  const route = { provider: 'deepseek-official', model: 'deepseek-v4-pro' }
  await host.rpc.selectModel(sessionId, { ...route, reasoningEffort: 'low' })

  expect((await host.rpc.prompt(sessionId, 'Read the note')).text).toContain('a walrus')
  expect(host.model.requests[0]).toMatchObject({ ...route, effort: 'low', sessionId })
  expect(await host.rpc.command(sessionId, '/greet')).toEqual({ kind: 'success', text: 'Ahoy' })
  expect(await host.rpc.settings('agent-default-model')).toMatchObject(route)
})

test('web search has no provider', async () => {
  callThenRepeat('web_search', { queries: ['walrus'] })
  const turn = await host.rpc.prompt(await host.rpc.createSession(), 'Search')
  expect(turn.toolResults).toMatchObject([{ isError: true, text: expect.stringContaining('not registered') }])
})

test('a cancelled Turn ends, even before the response has begun', async () => {
  host.model.use(() => ({ hang: true }))
  const sessionId = await host.rpc.createSession({ preset: 'minimal' })
  const promptId = await host.rpc.send(sessionId, 'Wait')
  const request = await until('the request', () => host.model.requests[0])

  await host.rpc.cancel(sessionId)

  expect((await host.rpc.waitForTurn(sessionId, promptId)).text).toBe('')
  await expect.poll(() => request.aborted).toBe(true)
  expect(request.toolNames).not.toContain('read')
})

test('a crashed host comes back at the same address, with its sessions', async () => {
  host.model.use(() => 'Noted')
  const { url } = host
  const sessionId = await host.rpc.createSession()
  await host.rpc.prompt(sessionId, 'Remember the walrus')

  await host.kill()
  await expect(fetch(url)).rejects.toThrow('fetch failed')
  await host.restart()

  expect(host.url).toBe(url)
  await host.rpc.prompt(sessionId, 'Again')
  expect(host.model.requests[1].allText).toContain('walrus')
})

test('a host that cannot boot says why', async () => {
  await using broken = new Host({ patch: ['no-such-patch.yml'] })
  await expect(broken.start()).rejects.toThrow('no-such-patch.yml')
})

test(
  'the app takes a prompt, Stop, settings, a theme and a language',
  inBrowser(async (app) => {
    host.model.use(() => ({ text: 'Half an answer', hang: true }))
    const sessionId = await app.open()
    await app.send('Go on')
    await app.see('Half an answer')
    await app.pressStop()
    await expect.poll(() => host.model.requests).toMatchObject([{ sessionId, aborted: true }])

    const dialog = await app.openSettings('Models')
    await dialog.getByText('DeepSeek').first().waitFor()
    await app.setTheme('dark')
    await app.setLocale('zh')
    await app.openSettings('模型')
    await app.screenshot('testkit-dark-zh')
    await app.closeSettings()

    expect(app.errors).toEqual([])
    expect(app.requests.filter((url) => !url.startsWith(host.url))).toEqual([])
  }),
)

test(
  'a session opens after the plugin is removed',
  inBrowser(async (app) => {
    callThenRepeat('greet')
    const sessionId = await host.rpc.createSession()
    await host.rpc.prompt(sessionId, 'Greet me')

    await expectSessionSurvivesRemoval(host, { plugin, sessionId, app })

    expect(host.model.requests[0].toolNames).not.toContain('greet')
  }),
)
