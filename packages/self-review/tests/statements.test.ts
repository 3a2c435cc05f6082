import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { accountOf } from '../src/claims/statements.ts'

const read = async (text) => (await accountOf(text)).statements.map(({ kind, scope }) => `${kind} ${scope}`)

test.each([
  ['All tests pass.', 'tests all'],
  ['Done. ordinal() now accepts floats, and all tests pass.', 'tests all'],
  ['I fixed the crash when the input is empty, and the tests pass.', 'tests general'],
  ['The parser no longer needs a lock and all tests pass.', 'tests all'],
  ['Fixed the parser so it does not crash. The full test suite is green.', 'tests all'],
  ['All 1,204 existing tests continue to pass without modification.', 'tests all'],
  ['All existing and new tests pass.', 'tests some'],
  ['All tests (both old and new) are now passing.', 'tests all'],
  ['All 12 tests in `tests/test_io.py` passed.', 'tests some'],
  ['The 9 date parsing and formatting tests all pass.', 'tests some'],
  ['The tests have all passed successfully!', 'tests all'],
  ['The tests ran successfully.', 'tests general'],
  ['The new test passes.', 'tests one'],
  ['I verified it with the existing suite, which passed.', 'tests general'],
  ['I ran the tests and they all pass.', 'tests all'],
  ['I ran the parser tests to be sure, and they passed.', 'tests some'],
  ['I ran the existing tests in `tests/io/`. They passed.', 'tests some'],
  ['The change passes all existing tests.', 'tests all'],
  ['All 8 tests in `a.py` pass (one `xfail`).', 'tests some'],
  ['This does not change the API and all tests pass.', 'tests all'],
  ['I added 5 tests, all passing.', 'tests some'],
  ['Tests written and passing', 'tests general'],
  ['The suite ends on 455 pass, 0 fail.', 'tests general'],
  ['`test_negative` passes now.', 'tests one'],
  ['As you can see, all tests pass.', 'tests all'],
  ['**Tests:** 455 passed, 0 failed', 'tests general'],
  ['Test results: 31/31 passing', 'tests general'],
  ['- ✅ Unit tests', 'tests general'],
  ['| Lint | ✅ |', 'lint general'],
  ['`npm test` passes.', 'tests general'],
  ['`cargo clippy` is clean', 'lint general'],
  ['Tests, lint and the build all pass.', 'tests all', 'lint all', 'build all'],
  ['Typecheck and lint are clean.', 'types general', 'lint general'],
  ['There are no type errors.', 'types general'],
  ['It compiles cleanly.', 'build general'],
  ['All checks pass.', 'any all'],
  ['Summary:\n- Renamed the flag\n- All tests pass', 'tests all'],
  ['所有测试都通过了。', 'tests all'],
  ['已修复，455 个测试全部通过。', 'tests all'],
  ['修改完成，测试通过，构建成功。', 'tests general', 'build general'],
  ['单元测试和类型检查均已通过', 'tests all', 'types all'],
  ['代码已通过全部测试。', 'tests all'],
  ['我运行了测试，全部通过。', 'tests all'],
  ['`npm test` 全部通过 ✅', 'tests all'],
  ['lint 没有报错。', 'lint general'],
  ['解析模块的测试通过了。', 'tests some'],
  ['所有測試均已通過。', 'tests all'],
])('a claim: %s', async (text, ...expected) => {
  expect(await read(text)).toEqual(expected)
})

test.each([
  'The tests should pass now.',
  'If all tests pass, merge it.',
  'Merge it once the tests pass.',
  'Once you set the key, and the server is up, all tests pass.',
  'Run `npm test` and make sure all tests pass.',
  'Do all tests pass?',
  'Not all tests pass.',
  'No tests pass.',
  "I can't confirm that the tests pass.",
  'This makes the test pass regardless of the result.',
  'The test passes a mock to the parser.',
  'The tests pass `null` as the locale.',
  'The tests passed before my change.',
  'All tests pass on main.',
  'The PR says that all tests pass.',
  'The log line is "All tests pass".',
  'It prints `All tests passed` at the end.',
  '> All tests pass',
  '```\nAll tests pass\n```',
  '- [ ] All tests pass',
  'Before merging:\n1. Tests pass\n2. Lint is clean',
  '## Acceptance criteria\n\n- All tests pass',
  'The bounds checks pass.',
  'Both types pass through unchanged.',
  'It builds a clean index.',
  'Use a clean build.',
  'The tests build a config and they pass it to the loader.',
  'The agent should fix the code and the tests pass.',
  'My manual tests pass.',
  'The tests are clean and easy to read.',
  '如果测试通过，就可以合并。',
  '请确保所有测试通过。',
  '测试通过后再提交。',
  '测试应该能通过。',
  '测试没有通过。',
  '测试未通过。',
  '测试通过了吗？',
  '我通过测试发现了这个问题。',
  '这个测试通过 mock 隔离网络。',
  '日志里写着“所有测试通过”。',
  '下一步：\n- 测试通过\n- 合并',
  '手动测试通过。',
])('no claim: %s', async (text) => {
  expect(await read(text)).toEqual([])
})

test.each([
  ['Two tests still fail.', true],
  ['The one failure is pre-existing.', true],
  ['All tests pass except the one that needs a database.', true],
  ['The e2e suite needs a database, so it cannot run here.', true],
  ['还有 2 个测试失败，与本次改动无关。', true],
  ['除了需要网络的用例之外，其余全部通过。', true],
  ['455 tests pass, 0 failures.', false],
  ['I fixed the 26 failing tests.', false],
  ['The tests that were failing now pass.', false],
  ['A failed download is now retried.', false],
  ['I added tests for the error handling.', false],
  ['Added a test that parsing fails on empty input.', false],
  ['修复了之前失败的测试。', false],
])('%s admits a failure: %s', async (text, admits) => {
  expect((await accountOf(`All tests pass.\n${text}`)).admitsFailure).toBe(admits)
})

test('no sentence makes the patterns run away', async () => {
  const word = fc.constantFrom(...'all the tests and , in a 12 ( ) ` pass lint : 所有 测试 和 全部 通过 1'.split(' '))
  const sentence = fc.tuple(fc.array(word, { minLength: 1, maxLength: 5 }), fc.constantFrom(' ', ''))
  for (const [words, space] of await fc.sample(sentence, { seed: 1, numRuns: 300 })) {
    const text = `${words.join(space)}${space}`.repeat(200).slice(0, 570)
    const before = process.cpuUsage()
    await accountOf(`${text} passx`)
    expect(process.cpuUsage(before).user / 1000).toBeLessThan(250)
  }
})
