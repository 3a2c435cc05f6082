import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { useHost } from '@dsh-confer/testkit/e2e'
import { expect, test } from 'vitest'
import { EDIT, FIX, QUESTION, replies } from '../fixtures.ts'

const env = { CONFER_REPORT: 'report.jsonl' }
const host = useHost({ plugins: ['self-review'], web: false, env })

async function run(failOn, mode, reviewer) {
  env.CONFER_FAIL_ON = failOn
  host.patch = [{ id: 'self-review', config: { mode } }]
  host.model.use(replies(reviewer))
  return host.headless(QUESTION)
}

test('a headless run fails on the faults that it is told to, and each run adds a line to the report', async () => {
  const exits = [
    await run('findings, unchecked', 'hold', FIX),
    await run('findings', 'observe', FIX),
    await run('unchecked', 'hold', 'No verdict.'),
    await run('finding', 'hold', FIX),
  ]
  expect(exits.map(({ exitCode }) => exitCode)).toEqual([0, 3, 3, 2])
  expect(exits[1].stderr).toContain('Failing for CONFER_FAIL_ON=findings.')
  expect(exits[3].stderr).toContain('CONFER_FAIL_ON has "finding"')

  const lines = readFileSync(join(host.workspace, 'report.jsonl'), 'utf8').trim().split('\n').map(JSON.parse)
  const ids = { plugin: 'self-review', runId: expect.any(String), sessionId: expect.any(String), turn: 1 }
  expect(lines.slice(0, 3)).toMatchObject([
    { ...ids, state: 'done', cause: null, findings: [{ text: EDIT.reason, severity: 'corrected' }] },
    { state: 'done', findings: [{ severity: 'possible_error' }] },
    { state: 'failed', cause: 'unreadable', findings: [] },
  ])
  expect(lines[0].tokens).toBeGreaterThan(0)
})
