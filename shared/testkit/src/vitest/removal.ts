import { readManifest, readTurn } from '@dsh-confer/launcher'
import { expect } from 'vitest'
import type { App } from '../browser/app.ts'
import { type Host, packageDirOf } from '../host/host.ts'

const PROMPT = 'Are you still there?'
const ANSWER = 'Still here, without the plugin.'

interface Removal {
  /** As given to `useHost`. */
  plugin: string | string[]
  /** A session in which the plugin has done its work. */
  sessionId: string
  /** Also reopens the session in this tab. */
  app?: App
}

/** Removes the plugin, restarts the host, then reopens and continues the session. Make it a file's last test. */
export async function expectSessionSurvivesRemoval(host: Host, { plugin, sessionId, app }: Removal): Promise<void> {
  const before = await host.rpc.history(sessionId)
  const lastAnswer = readTurn(before).text
  expect(lastAnswer, 'the session needs an answer before the plugin is removed').not.toBe('')

  await app?.page.goto('about:blank')
  await host.stop()
  const plugins = [plugin].flat()
  await host.remove(...plugins)
  const config = await host.dumpConfig()
  for (const each of plugins) expect(config).not.toContain(readManifest(packageDirOf(each)).name)
  await host.start()

  expect((await host.rpc.history(sessionId)).slice(0, before.length)).toEqual(before)
  host.model.use(() => ANSWER)
  expect(await host.rpc.prompt(sessionId, PROMPT)).toMatchObject({ text: ANSWER, end: { kind: 'completed' } })
  expect(host.model.requests[0]?.allText).toContain(lastAnswer)

  if (!app) return
  const earlierErrors = app.errors.length
  await app.open(sessionId)
  await app.see(ANSWER)
  expect(app.errors.slice(earlierErrors)).toEqual([])
}
