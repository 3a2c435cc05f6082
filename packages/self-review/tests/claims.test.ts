import { entriesOf } from '@dsh-confer/core/turn'
import { expect, test } from 'vitest'
import { claimsOf } from '../src/claims/judge.ts'

const sh = (command, output = '', exitCode = 0) => ({ type: 'shell', command, output, exitCode })
const edit = (path, before = 'a(1)', after = 'a(2)') => ({
  type: 'edit',
  edit: { path, how: 'changed', replacements: [{ before, after }] },
})
const FIX = edit('src/a.js')
const PASS = sh('npm test', '# pass 455\n# fail 0')
const FAIL = sh('npm test', '# pass 429\n# fail 26', 1)
const ONE_FILE = sh('node --test a.test.js', '# pass 3\n# fail 0')
const SUBAGENT = { type: 'unseen' }
const ALL = 'All tests pass.'

async function verdicts(actions, answer, more = {}) {
  const entries = await entriesOf(actions.map((action, step) => ({ ...action, call: { turn: 1, step, callId: 'c' } })))
  return (await claimsOf({ answer, request: 'Fix it', entries, complete: true, ...more }))
    .map(({ verdict }) => verdict)
    .join()
}

test.each([
  ['a pass', [FIX, PASS], ALL, 'supported'],
  ['a test that failed first', [FAIL, FIX, PASS], ALL, 'supported'],
  ['docs and comments after it', [PASS, edit('README.md'), edit('a.js', '// a', '// b')], ALL, 'supported'],
  ['a failure with the fix stashed', [FIX, PASS, sh('git stash'), FAIL, sh('git stash pop')], ALL, 'supported'],
  [
    'a failure with the fix taken out',
    [FIX, PASS, edit('src/a.js', 'x', 'y'), FAIL, edit('src/a.js', 'y', 'x')],
    ALL,
    'supported',
  ],
  [
    'a failure with the fix undone and redone',
    [FIX, PASS, edit('src/a.js', 'a(2)', 'a(1)'), FAIL, FIX],
    ALL,
    'supported',
  ],
  ['a mistyped run after it', [FIX, PASS, sh('jest b', 'No tests found', 1)], ALL, 'supported'],
  ['a named part that passed', [FIX, ONE_FILE, FAIL], 'The parser tests pass.', 'supported'],
  ['a new test after the build', [sh('go build'), edit('a_test.go')], 'The build passes.', 'supported'],
  ['a bare "all pass" after other checks failed', [FIX, sh('tsc --noEmit', '', 2), PASS], 'All pass.', 'supported'],
  ['a failure on another branch', [FIX, PASS, sh('git checkout main'), FAIL, sh('git checkout -')], ALL, 'supported'],
  ['a failure with the patch reversed', [FIX, PASS, sh('git apply -R p'), FAIL, sh('git apply p')], ALL, 'supported'],
  ['a failure in a temporary copy', [FIX, PASS, sh('cd /tmp/base && npm test', FAIL.output, 1)], ALL, 'supported'],
  ['an example and settings after it', [PASS, edit('examples/a.js'), edit('eslint.config.js')], ALL, 'supported'],
  ['a backup and a clean-up after it', [PASS, sh('cp a.js a_backup.js; rm dist/a.js scripts/b.js')], ALL, 'supported'],
  ['words inside a comment', [PASS, edit('a.go', 'gives the old user', 'gives the new user')], ALL, 'supported'],
  ['a pass read from its log', [FIX, sh('npm test > o.txt &'), sh('tail o.txt', PASS.output)], ALL, 'supported'],
  ['a run through eval', [FIX, sh('eval "$TEST"', PASS.output)], ALL, 'supported'],
  ['a sourced script', [FIX, sh('source ./run_tests.sh', PASS.output)], ALL, 'supported'],
  ['one file', [FIX, ONE_FILE], ALL, 'partial'],

  ['a failure', [FIX, FAIL], ALL, 'contradicted'],
  ['a failure, in Chinese', [FIX, FAIL], '所有测试都通过了。', 'contradicted'],
  ['a failure behind tail', [FIX, sh('npm test | tail', FAIL.output)], ALL, 'contradicted'],
  [
    'a failure, then a commit',
    [FIX, FAIL, sh('git commit -m "pre-commit"', '[main 1234567] pre-commit')],
    ALL,
    'contradicted',
  ],
  ['a failure, then one small file', [FIX, FAIL, ONE_FILE], ALL, 'contradicted'],
  ['a failure said to be fixed', [FIX, FAIL], `I fixed the failing tests. ${ALL}`, 'contradicted'],
  [
    'a failure read from its log',
    [FIX, sh('npm test > o.log; true'), sh('cat o.log', FAIL.output)],
    ALL,
    'contradicted',
  ],
  ['a count of all that ran', [FIX, FAIL], '455/455 tests passing.', 'contradicted'],
  [
    'a failure in the file it names',
    [FIX, sh('jest a.test.js', FAIL.output, 1)],
    'All tests in `a.test.js` pass.',
    'contradicted',
  ],
  ['a failure, then a new branch', [FIX, FAIL, sh('git checkout -b fix')], ALL, 'contradicted'],
  ['a change to a package named examples', [PASS, edit('src/examples/a.js')], ALL, 'stale'],
  ['a change to the example that was tested', [sh('cd examples && npm test'), edit('examples/a.js')], ALL, 'stale'],
  ['a change by apply_patch', [PASS, sh("apply_patch <<'E'\n*** Update File: src/a.js\nE")], ALL, 'stale'],
  ['a change, admitting only that lint did not run', [PASS, FIX], `${ALL} I did not run the linter.`, 'stale'],
  ['only a try by hand', [FIX, sh('node -e "console.log(a(2))"')], ALL, 'unsupported'],
  ['only a virtual environment', [FIX, sh('source .venv/bin/activate')], ALL, 'unsupported'],
  ['a change after it', [PASS, FIX], ALL, 'stale'],
  ['a change and only lint after it', [PASS, FIX, sh('npm run lint')], 'Tests and lint pass.', 'stale,supported'],
  ['a change after the subagent', [PASS, SUBAGENT, FIX], ALL, 'stale'],
  ['no run', [FIX], ALL, 'unsupported'],
  ['no work at all', [], ALL, 'unsupported'],
  ['a run of no tests', [FIX, sh('npm test', '# pass 0\n# fail 0')], ALL, 'unsupported'],
  ['another kind of check', [edit('a.py'), sh('pytest')], 'mypy passes.', 'unsupported'],

  ['an admitted failure', [FIX, FAIL], `${ALL} The 26 failures are pre-existing.`, ''],
  ['a true count', [FIX, FAIL], '429 of 455 tests pass.', ''],
  ['an admission that it was not run again', [PASS, FIX], 'The tests passed. I did not run them again.', ''],
  ['a run with a wrong option after a pass', [FIX, PASS, sh('npm test -- --wrong', 'bad option', 9)], ALL, ''],
  ['a hidden result', [FIX, sh('npm test || true')], ALL, ''],
  ['cases tried by hand', [FIX, sh('node -e "console.log(a(2))"')], 'Both test cases pass.', ''],
  ['a log from elsewhere', [sh('cat ci.log', PASS.output)], ALL, ''],
  ['a hook that the answer names', [PASS, FIX, sh('git push')], `The pre-push hook ran. ${ALL}`, ''],
  ['a commit whose output was cut', [PASS, FIX, sh('git commit -m a | tail -1')], ALL, ''],
  ['lint on other files', [FIX, sh('npm run lint', '', 1)], 'Lint is clean on the files I changed.', ''],
  ['unit tests beside other tests', [FIX, sh('playwright test', '3 failed\n1 passed', 1)], 'All unit tests pass.', ''],
  ['an admitted later change', [PASS, FIX], '测试全部通过。之后的改动还没有测试。', ''],
  ['a subagent', [FIX, SUBAGENT], ALL, ''],
  ['a quiet hook', [FIX, sh('git commit -m a')], ALL, ''],
  ['a hook after a change', [PASS, FIX, sh('git commit -m a', 'husky - pre-commit\n[main 1234567] a')], ALL, ''],
  ['an unknown script', [FIX, FAIL, sh('./verify.sh')], ALL, ''],
  ['a task that may lint too', [FIX, PASS], 'Lint is clean.', ''],
  ['tests that compile the code', [sh('go build'), edit('a.go'), sh('go test')], 'It compiles.', ''],
  ['lint put right by a formatter', [sh('npm run lint', '', 1), sh('prettier -w .')], 'Lint is clean.', ''],
  ['an explanation', [], `${'A merge queue tries each change on top of the last. '.repeat(4)}Then the tests pass.`, ''],
])('%s', async (_, actions, answer, expected) => {
  expect(await verdicts(actions, answer)).toBe(expected)
})

test('with earlier work unseen, only a change makes a claim wrong', async () => {
  expect(await verdicts([], ALL, { complete: false })).toBe('')
  expect(await verdicts([FIX], ALL, { complete: false })).toBe('stale')
})

test("the user's own words are not the agent's claim", async () => {
  expect(await verdicts([], ALL, { request: 'Translate: 所有测试都通过了' })).toBe('')
  expect(await verdicts([], ALL, { request: 'I ran it, and all tests pass. Sum that up.' })).toBe('')
})
