import { execFile } from 'node:child_process'
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { promisify } from 'node:util'
import { removeDir, ScriptedModel, serveModel, tempDir } from '@dsh-confer/testkit'
import { expect, onTestFinished, test } from 'vitest'

const sessions = [
  { id: 'label-a', title: 'One', messages: [{ text: 'The webhook retried, and the invoice went out twice.' }] },
  { id: 'label-b', title: 'Two', messages: [{ text: 'The certificate of the invoice server expired.' }] },
]
const REPLIES = { webhook: '`session-0`', invoice: 'session-1', retried: 'None.', twice: 'session-1' }

test('it counts whom the model asks, with and without the right session, and shows it no label', async () => {
  const folder = tempDir()
  const model = new ScriptedModel(({ userText }) => REPLIES[/<question>\n(\w+)/.exec(userText)[1]])
  const server = await serveModel(model)
  onTestFinished(() => server.close().then(() => removeDir(folder)))
  const queries = [...Object.keys(REPLIES), 'sourdough'].map((text) => ({ text, sessionId: 'label-a' }))
  writeFileSync(join(folder, 'data.json'), JSON.stringify({ sessions, queries }))

  const args = ['routing', 'data.json', '--base-url', server.url, '--model', 'main']
  const { stdout } = await promisify(execFile)(process.execPath, [join(import.meta.dirname, '../eval.ts'), ...args], {
    env: { CONFER_CALLER_DIR: folder },
  })

  expect(stdout).toMatch(/right session +1\/5.*\nAsks another +1\/5.*\nAsks nobody +2\/5/)
  expect(stdout).toMatch(/removed +4\/5.*\n.*unreadable +1\/5/)
  expect(model.requests[0].allText).toMatch(/may know[^]+The webhook retried/)
  expect(model.requests.filter(({ allText }) => allText.includes('label-'))).toEqual([])
})
