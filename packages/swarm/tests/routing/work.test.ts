import { statSync } from 'node:fs'
import { cpuMsOf } from '@dsh-confer/testkit'
import { describe, expect, it } from 'vitest'
import { queryTermsOf } from '../../src/routing/query.ts'
import { workOf } from '../../src/routing/work/calls.ts'
import { errorsIn } from '../../src/routing/work/errors.ts'
import { readCommand } from '../../src/routing/work/shell.ts'
import { call, idsOf, sampleSessions, startRouter } from './fixture.ts'

const DECODE_ERROR = "UnicodeDecodeError: 'utf-8' codec can't decode byte 0xff in position 17: invalid start byte"
const bash = (command, output) => call('bash', { command }, output)

describe('errors in output', () => {
  it.each([
    DECODE_ERROR,
    'E   assert total == 3',
    "src/a.ts(3,7): error TS2322: Type 'string' is not assignable to type 'number'.",
    'error[E0382]: borrow of moved value: `name`',
    './main.go:14:2: undefined: parseInvoice',
    '--- FAIL: TestRefund (0.01s)',
    'Exception in thread "main" java.lang.NullPointerException',
    'Error: listen EADDRINUSE: address already in use :::3000',
    'bash: pnpm: command not found',
    '错误：找不到或无法加载主类 Main',
    'AssertionError: assert 3 == 4',
    'SyntaxError: import declarations may only appear at top level of a module',
    'error: return type of `main` is not allowed',
    'TypeError: class constructors must be invoked with new',
    'Main.java:7: error: class Shop is public, should be declared in a file named Shop.java',
    'Error: expected 0 errors but found 3',
    "main.c:(.text+0x1a): undefined reference to `parse_invoice'",
    'make: *** [Makefile:12: all] Error 2',
    "app.rb:3:in `total': undefined method `sum' for nil (NoMethodError)",
    'Error response from daemon: driver failed programming external connectivity',
    'curl: (6) Could not resolve host: registry.internal',
    ' ERR_PNPM_OUTDATED_LOCKFILE  Cannot install with frozen-lockfile'.trim(),
    'django.core.exceptions.ImproperlyConfigured: Requested setting DATABASES',
    'shop.models.Order.DoesNotExist: Order matching query does not exist.',
    'CONFLICT (content): Merge conflict in src/invoice.py',
    '{"level":"error","msg":"ledger is out of balance"}',
    'time=12:00:01 level=error msg="ledger is out of balance"',
  ])('include %s, even when a pipe hid the exit code', (line) => {
    expect(errorsIn(`starting\n\u001B[31m${line}\u001B[0m\ndone`, false)).toEqual([line])
  })

  it.each([
    '12: raise ValueError("bad input")',
    'src/a.py:40:    except KeyError:',
    '+    throw new TypeError("no")',
    'test_error_page (tests.Pages) ... ok',
    '✓ shows Error: offline',
    'The error budget is 2%.',
    'src/errors.py:    raise ValueError("bad: input")',
    'Tests: 12 passed, 0 failed, FAIL count unchanged',
  ])('leave out %s', (line) => {
    expect(errorsIn(line, false)).toEqual([])
  })

  it('include the last words of a command that failed', () => {
    const output = 'one\ntwo\n[stderr]\nLock is held by deploy-7\n[exit code: 3]'
    expect(errorsIn(output, false)).toEqual(['two', 'Lock is held by deploy-7'])
  })

  it('keep the first and the last of very many', () => {
    const errors = errorsIn(Array.from({ length: 500 }, (_, index) => `Error: case ${index}`).join('\n'), false)
    expect([errors.length, errors[0], errors.at(-1)]).toEqual([40, 'Error: case 0', 'Error: case 499'])
  })
})

describe('a command', () => {
  it.each([
    ["cd app && sed -i 's/a.b/c.d/' src/x.py", ['app/src/x.py'], []],
    ["cat > notes/todo.md <<'EOF'\nsee other.ts\nEOF", ['notes/todo.md'], []],
    ["python - <<EOF\ntext = open('pkg/mod.py').read()\nopen('pkg/mod.py', 'w').write(text)\nEOF", ['pkg/mod.py'], []],
    ['rm a.ts && cat b.ts', ['a.ts'], ['b.ts']],
    ['sed -n 1,20p "lib/y.rb" | grep "if self.name" 2>/dev/null', [], ['lib/y.rb']],
    ['ls src/z.go', [], []],
  ])('%j changes %j and reads %j', (command, changed, read) => {
    expect(readCommand(command)).toMatchObject({ changed, read })
  })
})

describe("a session's work", () => {
  it('holds each thing once, and no change that failed', () => {
    const calls = [
      call('str_replace_editor', { command: 'create', path: 'a.py', file_text: 'def parse_invoice(): load_rows()' }),
      call('read', { file_path: 'a.py' }, '1: def parse_invoice():'),
      call('edit', { file_path: 'b.py' }, 'Error: old_string was not found', true),
      bash('pytest -x', 'KeyError: row 1'),
      bash('pytest -x', 'KeyError: row 2'),
      { name: 'bash', arguments: '{"command": ', output: '', isError: false },
    ]
    expect(workOf(calls).map(({ origin, text }) => `${origin}: ${text}`)).toEqual([
      'changed: a.py',
      'changed: parse_invoice',
      'read: load_rows',
      'error: Error: old_string was not found',
      'command: pytest -x',
      'error: KeyError: row 1',
    ])
  })

  it.each(['a', 'a.', '/tmp/', '<<a ', "'", 'sed ', '1:', 'open(', '$(', ' ', '\n', '>'])(
    'is quick on a flood of %j',
    async (unit) => {
      const flood = unit.repeat(100_000 / unit.length)
      const work = () => [workOf([call('bash', { command: flood }, flood, true)]), queryTermsOf(flood.slice(0, 4000))]
      expect(await cpuMsOf(work)).toBeLessThan(2000)
    },
  )
})

describe('routing by work', { timeout: 60_000 }, () => {
  const chatter = 'The invoice.py importer and its codec may hit a UnicodeDecodeError; see src/invoice.py.'
  const sessions = () => [
    ...sampleSessions(),
    {
      id: 'fixer',
      messages: ['Make the tests green.', 'Done.'],
      calls: [
        bash('pytest tests/ --maxfail=1', `${DECODE_ERROR}\n[exit code: 1]`),
        bash('make fixtures', "OSError: <Pool at 0x7f11aa20> cannot lock '/tmp/pytest-41/tmpq8zk1/cache.db', line 88"),
        call('edit', { file_path: '/repos/shop/src/invoice.py', new_string: 'def parse_invoice(raw):' }),
      ],
    },
    {
      id: 'reader',
      messages: [chatter],
      calls: [call('read', { file_path: 'src/invoice.py' }, '1: def parse_invoice(raw):')],
    },
    { id: 'lister', messages: [chatter], calls: [bash('ls src', 'invoice.py')] },
    { id: 'sibling', calls: [call('write', { file_path: 'src/test_invoice.py' }), bash('make', 'OSError: disk full')] },
    {
      id: 'paster',
      title: "UnicodeDecodeError: 'utf-8' codec can't decode byte",
      messages: [DECODE_ERROR, 'No idea.'],
    },
  ]

  it('finds who met an error, changed a file, wrote a name or ran a command, and says which', async () => {
    const { ask } = startRouter({ sessions: sessions() })
    const frames = Array.from({ length: 120 }, (_, index) => `  File "/srv/lib/part${index}.py", line ${index}, in run`)
    for (const [question, excerptFrom] of [
      [DECODE_ERROR, 'error'],
      [`Who has seen this error? ${DECODE_ERROR.replace('0xff', '0x9c').replace('17', '2048')}`, 'error'],
      [`谁遇到过这个报错：${DECODE_ERROR}`, 'error'],
      [['Traceback (most recent call last):', ...frames, DECODE_ERROR].join('\n'), 'error'],
      ["OSError: <Pool at 0x55d0c3f8> cannot lock '/tmp/pytest-7/tmpx01ab/cache.db', line 91", 'error'],
      ['src/invoice.py', 'changed'],
      ['src\\invoice.py:40', 'changed'],
      ['Who touched invoice.py?', 'changed'],
      ['哪个会话修改了invoice.py这个文件？', 'changed'],
      ['之前是不是在别的地方调整过 invoice.py 里面的逻辑', 'changed'],
      ['parseInvoice', 'changed'],
      ['Who ran pytest with --maxfail?', 'command'],
    ]) {
      const { fits, candidates } = await ask(question)
      expect({ question, fits, ...candidates[0] }).toMatchObject({
        question,
        fits: true,
        sessionId: 'fixer',
        excerptFrom,
      })
    }
    expect(idsOf(await ask('src/invoice.py'))).toEqual(['fixer', 'reader', 'lister'])
    expect((await ask('RuntimeError: CUDA device-side assert triggered')).fits).toBe(false)
  })

  it('stores no credential from a command, an error or an edit', async () => {
    const key = `ghp_${'q7'.repeat(18)}`
    const calls = [
      bash(`deploy --token ${key}`, `Error: gateway refused ${key}`),
      call('write', { file_path: 'a.ts', content: `const value = '${key}'` }),
      call('grep', { pattern: key }),
    ]
    const { ask, bytesOnDisk } = startRouter({ sessions: [{ id: 'deploy', calls }] })
    expect((await ask('gateway refused')).candidates[0].excerpt).toBe('Error: gateway refused [masked]')
    expect(bytesOnDisk()).not.toContain('q7q7')
  })

  it('takes under a fifth of the size of sessions that are mostly tool output', async () => {
    const output = (run) => Array.from({ length: 150 }, (_, index) => `tests/case_${run}_${index}.py PASSED`).join('\n')
    const calls = Array.from({ length: 20 }, (_, run) =>
      bash(`pytest -k run_${run}`, `${output(run)}\n${DECODE_ERROR}`),
    )
    const busy = Array.from({ length: 10 }, (_, index) => ({ id: `s${index}`, messages: [chatter], calls }))
    const { router, file } = startRouter({ sessions: busy })
    await router.sync()
    expect(statSync(file).size + statSync(`${file}-wal`).size).toBeLessThan(JSON.stringify(busy).length / 5)
  })
})
