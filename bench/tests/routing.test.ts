import { spawnSync } from 'node:child_process'
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { describe, expect, it, onTestFinished } from 'vitest'

const sessions = [
  { id: 'a', title: 'One', messages: [{ role: 'user', text: 'The webhook retried.' }] },
  { id: 'b', title: 'Two', messages: [{ role: 'user', text: 'The certificate expired.' }] },
]

function bench(args, content) {
  const directory = mkdtempSync(join(tmpdir(), 'confer-bench-test-'))
  onTestFinished(() => rmSync(directory, { recursive: true, force: true }))
  if (content !== undefined) writeFileSync(join(directory, 'my data.json'), content)
  return spawnSync(process.execPath, [join(import.meta.dirname, '../run.ts'), ...args], {
    encoding: 'utf8',
    env: { ...process.env, CONFER_CALLER_DIR: directory },
  })
}

describe('the routing benchmark', { timeout: 60_000 }, () => {
  it("ends with its figures, for a file with a byte order mark in the caller's directory", () => {
    const queries = [
      { text: 'webhook', sessionId: 'a' },
      { text: 'certificate', sessionId: 'b' },
      { text: 'expired certificate of the webhook', sessionId: 'a' },
      { text: 'sourdough', sessionId: 'b' },
    ]
    const { stdout } = bench(['routing', 'my data.json'], `\ufeff${JSON.stringify({ sessions, queries })}`)
    expect(stdout.trim().split('\n').at(-1)).toBe('{"top1":50,"top3":75}')
  })

  it("searches with a query's phrasings", () => {
    const queries = [{ text: 'sourdough', phrasings: ['certificate'], sessionId: 'b' }]
    const { stdout } = bench(['routing', 'my data.json'], JSON.stringify({ sessions, queries }))
    expect(stdout.trim().split('\n').at(-1)).toBe('{"top1":100,"top3":100}')
  })

  it.each([
    ['is missing', undefined, 'no such file'],
    ['is not JSON', '{"sessions": [', 'is not JSON'],
    ['has the wrong shape', JSON.stringify({ sessions: [{ id: 'a' }], queries: [] }), 'sessions.0.messages'],
    ['has no queries', JSON.stringify({ sessions, queries: [] }), 'no queries'],
    ['has a query for no session', JSON.stringify({ sessions, queries: [{ text: 'x', sessionId: 'c' }] }), '"c"'],
  ])('names the cause when the file %s', (_, content, cause) => {
    expect(bench(['routing', 'my data.json'], content)).toMatchObject({
      status: 1,
      stderr: expect.stringContaining(cause),
    })
  })
})

describe('the benchmark of errors and changed files', { timeout: 60_000 }, () => {
  const turn = (task, file, error) => ({
    task,
    request: 'Fix it.',
    steps: [
      { tool: 'bash', args: { command: 'pytest' }, output: error, exitCode: 1 },
      { tool: 'edit', args: { file_path: file }, output: '', exitCode: null },
    ],
    answer: 'Fixed.',
  })

  it('asks about each, and ends with its figures', () => {
    const turns = [
      turn('a', '/app/src/invoice.py', 'KeyError: the row has no currency'),
      turn('b', '/app/src/courier.py', 'TimeoutError: no parcel after 30 s'),
    ]
    const { stdout } = bench(['work', 'my data.json'], turns.map((row) => JSON.stringify(row)).join('\n'))
    expect(stdout).toMatch(/all +│ 8 /)
    expect(JSON.parse(stdout.trim().split('\n').at(-1))).toMatchObject({ top1: 100, top3: 100, sessions: 2 })
  })

  it('names a line that is no Turn', () => {
    expect(bench(['work', 'my data.json'], '\n{"task": "a"}')).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('Line 2'),
    })
  })
})
