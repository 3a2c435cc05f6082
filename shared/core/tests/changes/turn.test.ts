import { mkdirSync, readdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { gitRepository } from '@dsh-confer/testkit'
import { expect, onTestFinished, test, vi } from 'vitest'
import { Recorder } from '../../src/turn/changes/recorder.ts'
import { turnChanges, watchChanges, workingChanges } from '../../src/turn/index.ts'
import { mountOn, startHost } from '../mount.ts'

async function start({ files = undefined, wanted = true } = {}) {
  const host = await startHost()
  const scratch = join(host.home, 'tmp')
  mkdirSync(scratch)
  vi.stubEnv('TMPDIR', scratch)
  onTestFinished(() => void vi.unstubAllEnvs())
  if (files) gitRepository(host.workspace, files)
  const write = ({ file_path, text }) => (file_path && writeFileSync(join(host.workspace, file_path), text), 'done')
  host.fakeTool('read', 'text')
  for (const name of ['bash', 'write']) host.fakeTool(name, write)
  const plugin = await mountOn(host, { setUp: ({ runtime }) => watchChanges(runtime, () => wanted) })
  const agent = await host.createAgent()

  /** A Turn with one call in each Step, all with the same id. */
  async function turn(...calls) {
    host.model.use(() => {
      const [name, file_path, text] = calls.shift() ?? []
      return name ? { toolCalls: [{ name, id: 'call_0', arguments: { file_path, text } }] } : 'Done.'
    })
    await host.prompt(agent, 'Work')
  }
  const paths = async (asked) => (await turnChanges(agent.session, asked)).value.files.map(({ path }) => path)
  return { host, agent, plugin, turn, paths, snapshots: () => readdirSync(scratch) }
}

test("a Turn's changes include the shell's, exclude what was there before, and can start at any call", async () => {
  const { host, agent, turn, paths } = await start({ files: { 'a.txt': 'a\n', 'mine.txt': 'mine\n' } })
  writeFileSync(join(host.workspace, 'mine.txt'), 'the user was here\n')
  await turn(['bash', 'a.txt', 'b\n'], ['bash'], ['write', 'new.txt', 'new\n'])
  const check = { turn: 1, step: 2, callId: 'call_0' }

  expect((await turnChanges(agent.session, { turn: 1 })).value).toMatchObject({
    source: 'git',
    files: [{ path: 'a.txt', hunks: [{ lines: ['-a', '+b'] }] }, { path: 'new.txt' }],
  })
  expect(await paths({ turn: 1, after: check })).toEqual(['new.txt'])
  expect(await paths({ turn: 1, after: { ...check, step: 3 } })).toEqual([])

  await turn(['bash', 'a.txt', 'a\n'])
  expect(await paths({ turn: 2 })).toEqual(['a.txt'])
  expect(await paths({ turn: 2, after: check })).toEqual(['a.txt', 'new.txt'])
  expect(await turnChanges(agent.session, { turn: 2, after: { ...check, step: 9 } })).toMatchObject({ ok: false })
})

test('git is not started for a Turn that only reads, nor where no plugin wants it', async () => {
  const reading = await start({ files: { 'a.txt': 'a\n' } })
  await reading.turn(['read'])
  expect(await reading.paths({ turn: 1 })).toEqual([])
  expect(reading.snapshots()).toEqual([])
  await reading.plugin.fiber.dispose()

  const unwanted = await start({ files: { 'a.txt': 'a\n' }, wanted: false })
  await unwanted.turn(['bash', 'a.txt', 'b\n'])
  expect(await turnChanges(unwanted.agent.session, { turn: 1 })).toMatchObject({ failure: { cause: 'unavailable' } })
  expect(unwanted.snapshots()).toEqual([])
})

test('two copies of core share one record, which goes when the last of them does', async () => {
  const { host, agent, plugin, turn, snapshots } = await start({ files: { 'a.txt': 'a\n' } })
  const afterCall = vi.spyOn(Recorder.prototype, 'afterCall')
  vi.resetModules()
  const copy = await import('../../src/turn/index.ts')
  const second = await mountOn(host, { name: 'second', setUp: ({ runtime }) => copy.watchChanges(runtime, () => true) })
  await turn(['bash', 'a.txt', 'b\n'])

  expect(afterCall).toHaveBeenCalledOnce()
  expect(await copy.turnChanges(agent.session, { turn: 1 })).toBe(await turnChanges(agent.session, { turn: 1 }))
  await plugin.fiber.dispose()
  expect(snapshots()).toHaveLength(1)
  await second.fiber.dispose()
  expect(snapshots()).toEqual([])
})

test("outside git, the changes are the file tools' edits", async () => {
  const { host, agent, turn, paths } = await start()
  writeFileSync(join(host.workspace, 'a.txt'), 'a\n')
  await turn(['write', 'a.txt', 'bb\n'], ['bash', 'unseen.txt', 'x\n'], ['write', '../outside.txt', 'x\n'])
  await turn(['write', 'new.txt', 'new\n'])

  expect(await paths({ turn: 1 })).toEqual(['a.txt'])
  expect(await paths({ turn: 2 })).toEqual(['new.txt'])
  expect((await workingChanges(host.ctx, agent.session)).value).toMatchObject({
    source: 'file-tools',
    files: [
      { path: 'a.txt', status: 'modified', hunks: [{ lines: ['-a', '+bb'] }] },
      { path: 'new.txt', status: 'added' },
    ],
  })
  expect(await workingChanges(host.ctx, agent.session, { ref: 'main' })).toMatchObject({ ok: false })
})
