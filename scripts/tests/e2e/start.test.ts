import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import { removeDir, ScriptedModel, serveModel, tempDir, until } from '@dsh-confer/testkit'
import { Host, REPO_ROOT, Rpc } from '@dsh-confer/testkit/host'
import { execa } from 'execa'
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest'
import { SCENES } from '../../demo/script.ts'
import { swarm } from '../../demo/swarm.ts'

const stateDir = tempDir()
afterAll(() => removeDir(stateDir))

/** Never started. It only says which host the tests are to use. */
const host = new Host()
afterAll(() => host.dispose())

const NO_MODEL = { DEEPSEEK_API_KEY: '', CONFER_BASE_URL: '', CONFER_MODEL: '', CONFER_API_KEY: '', CONFER_CONTEXT: '' }

function start(args, env) {
  const script = join(REPO_ROOT, 'scripts/start.ts')
  return execa(process.execPath, [script, '--state-dir', stateDir, ...args], {
    env: { ...NO_MODEL, DSH_BIN: '', ...env },
    reject: false,
  })
}

describe('the web demo, on the host in DSH_BIN', () => {
  let command
  let printed = ''
  let url
  let rpc

  beforeAll(async () => {
    const { file, args } = (await host.dsh()).options.command
    command = start(['--port', '0'], { DSH_BIN: args[0] ?? file })
    command.stdout.on('data', (data) => (printed += data))
    let exit
    void command.then((result) => (exit = result))
    await until('the demo prompts', () => exit ?? printed.includes('For a real model'), 280_000)
    if (exit) throw new Error(exit.stderr)
    url = /running at (\S+)/.exec(printed)[1]
    rpc = await Rpc.connect(url, join(stateDir, 'workspace'))
  })

  afterAll(async () => {
    command.kill()
    await command
  })

  test.concurrent.each(SCENES)('prints a prompt that works for $plugin', async ({ prompt, proof }) => {
    expect(printed).toContain(prompt)
    expect((await rpc.prompt(await rpc.createSession(), prompt)).text).toContain(proof)
  })

  test("lets the user change the demo's settings", async () => {
    await rpc.updateSettings('dsh-advisor-group', { discussion: { maxRounds: 2 } })
    expect(await rpc.settings('dsh-advisor-group')).toMatchObject({
      advisors: [{ id: 'engineer' }, { id: 'bookkeeper' }],
      discussion: { maxRounds: 2 },
    })
  })

  test('names a port that is taken', async () => {
    const { port } = new URL(url)
    const { exitCode, stderr } = await start(['--port', port])
    expect(exitCode).toBe(1)
    expect(stderr).toContain(`Port ${port} cannot be used`)
  })

  // Windows cannot deliver a signal to one process.
  test.skipIf(process.platform === 'win32')('stops the host when interrupted', async () => {
    command.kill('SIGINT')
    expect((await command).exitCode).toBe(0)
    await expect(fetch(url)).rejects.toThrow('fetch failed')
  })
})

test('a headless task runs on the host named by --dsh and the demo model, which says what it is', async () => {
  const { exitCode, stdout, stderr } = await start(['--dsh', host.line, '--headless', swarm.prompt])
  expect(stderr).toContain('not a language model')
  expect(stdout).toContain(swarm.proof)
  expect(exitCode).toBe(0)
})

test('a headless task runs on an OpenAI-compatible server, by default on DSH 0.1 and in a home of its own', async () => {
  const model = new ScriptedModel(() => 'From the server')
  const server = await serveModel(model)
  onTestFinished(() => server.close())

  const args = ['--base-url', `${server.url}/v1`, '--model', 'small', '--context', '32000', '--headless', 'Hello']
  expect(await start(args, { CONFER_API_KEY: 'key' })).toMatchObject({ exitCode: 0, stdout: 'From the server' })

  expect(model.requests[0]).toMatchObject({ model: 'small', maxTokens: 8000, headers: { authorization: 'Bearer key' } })
  expect(readdirSync(stateDir).toSorted()).toEqual([
    'custom',
    host.line === '0.2' ? 'demo-dsh-0.2' : 'demo',
    'workspace',
  ])
})
