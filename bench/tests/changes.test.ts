import { execFile } from 'node:child_process'
import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { promisify } from 'node:util'
import { removeDir, ScriptedModel, serveModel, tempDir } from '@dsh-confer/testkit'
import { expect, onTestFinished, test } from 'vitest'

const PATCH = '--- a/size.py\n+++ b/size.py\n@@ -7 +7 @@\n-size = abs(value)\n+size = value\n'
const finding = (quote) =>
  JSON.stringify({ findings: [{ file: 'size.py', line: 1, quote, problem: 'Wrong.', confidence: 90 }] })
const REPLIES = {
  caught: finding('size = value'),
  invented: finding('size = None'),
  clean: '{"findings":[]}',
  mute: 'Hm.',
}

test('it writes the findings of each row, scores them, and shows the model no label', async () => {
  const folder = tempDir()
  const model = new ScriptedModel(({ userText }) => REPLIES[/<request>\n(\w+)/.exec(userText)[1]])
  const server = await serveModel(model)
  onTestFinished(() => server.close().then(() => removeDir(folder)))
  const rows = Object.keys(REPLIES).map((id, index) => ({ id, request: id, patch: PATCH, resolved: index > 1 }))
  rows.push({ id: 'malformed', request: 'clean', patch: PATCH.replace('-7', '-7,9'), resolved: true })
  writeFileSync(join(folder, 'rows.jsonl'), rows.map((row) => JSON.stringify(row)).join('\n'))

  const args = ['changes', 'rows.jsonl', '--base-url', server.url, '--model', 'main', '--out', 'out.jsonl']
  const { stdout } = await promisify(execFile)(process.execPath, [join(import.meta.dirname, '../eval.ts'), ...args], {
    env: { CONFER_CALLER_DIR: folder },
  })

  const written = readFileSync(join(folder, 'out.jsonl'), 'utf8').trim().split('\n')
  expect(written.map((line) => JSON.parse(line))).toMatchObject([
    { id: 'caught', findings: [{ path: 'size.py', line: 7, severity: 'serious' }] },
    { id: 'invented', findings: [{ severity: 'possible', lowered: true }] },
    { id: 'clean', findings: [] },
    { id: 'mute', findings: [], unchecked: expect.any(String) },
    { id: 'malformed', findings: [], unchecked: expect.stringContaining('malformed') },
  ])
  expect(stdout).toMatch(/Unresolved, with a serious finding +1\/2.*\nResolved, with a serious finding +0\/3/)
  expect(stdout).toMatch(/Quotes found +1\/2/)
  expect(model.requests.filter(({ allText }) => allText.includes('resolved'))).toEqual([])
})
