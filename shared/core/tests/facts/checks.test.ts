import * as fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { checksOf, read, sh } from './fixtures.ts'

const COMMANDS = {
  tests: [
    'npm test',
    'npm t',
    'pnpm -r --filter web run test:unit',
    'yarn workspace api test',
    'yarn jest',
    'bun test',
    'npx -y vitest@3 run',
    'pnpm exec playwright test',
    'node --import tsx --test',
    'node_modules/.bin/mocha',
    'cd app && CI=1 timeout 60 uv run --with pytest-cov pytest',
    '.venv/bin/python3.12 -W ignore -m unittest',
    'python manage.py test',
    './tests/runtests.py',
    'bin/test',
    'bash scripts/test.sh',
    'tox',
    'tox -e py312',
    'poetry run coverage run -m pytest',
    'go test ./...',
    'cargo +nightly test',
    'cargo nextest run',
    './mvnw -q test',
    './gradlew :app:testDebugUnitTest',
    'dotnet test',
    'bundle exec rspec',
    'bin/rails test',
    'bundle exec rake spec',
    'vendor/bin/phpunit',
    'php artisan test',
    'composer test',
    'ctest',
    'make -C lib -j4 test',
    'just test',
    'command npm test',
    'rtk test npm test',
    'mise run test:ci',
    'docker compose exec -T web pytest',
    'bash -lc "cd x && npm test"',
    '(cd x; npm test)',
  ],
  build: [
    'npm run build',
    'tsc -b',
    'go build ./...',
    'cargo build',
    'cargo test --no-run',
    'mvn package -DskipTests',
    'mvn test -DskipTests',
    'gradle compileTestJava',
    'dotnet build',
    'cmake --build out',
    'gcc -o a a.c',
    'make',
    'npm run build:test',
  ],
  lint: [
    'npm run lint:fix',
    'npx eslint .',
    'ruff check',
    'black --check .',
    'go vet ./...',
    'cargo clippy',
    'rubocop',
    'npm run format:check',
    'vendor/bin/phpcs',
  ],
  types: [
    'pnpm tsc -p . --noEmit',
    'npm run test:types',
    'python -m mypy .',
    'cargo check',
    'vendor/bin/phpstan analyse',
  ],
  '': [
    'echo npm test',
    'grep -r pytest .',
    'test -f a',
    'pip install pytest',
    'pytest --version',
    'pytest --collect-only',
    'npm run test:watch',
    'ruff format .',
    'git commit -m "run npm test"',
    'cat <<EOF\nnpm test\nEOF',
    '# npm test',
    'npm install --save-dev jest',
    'which pytest',
    'command -v pytest',
    'uv run --with pytest python app.py',
  ],
}

test.each(Object.entries(COMMANDS).flatMap(([kind, commands]) => commands.map((command) => [command, kind])))(
  '%s checks: %s',
  async (command, kind) => {
    expect((await checksOf(sh(command))).map((check) => check.kind).join()).toBe(kind)
  },
)

test.each([
  '& .\\.venv\\Scripts\\python.exe -m pytest tests\\unit',
  '$env:CI = "1"; Set-Location app; npm.cmd test; exit $LASTEXITCODE',
  '.\\gradlew.bat `\n  test',
  'cd app; if ($?) { dotnet test }',
])('PowerShell: %s', async (command) => {
  expect(await checksOf({ ...sh(command), powershell: true })).toMatchObject([{ kind: 'tests', outcome: 'passed' }])
})

test("a project's own command is a check, inside wrappers too", async () => {
  const commands = [{ command: './ci/run fast', kind: 'tests' }]
  expect(await checksOf(sh('timeout 9 ci/run fast -v', '', 1), { commands })).toMatchObject([{ outcome: 'failed' }])
  expect(await checksOf(sh('./ci/run faster'), { commands })).toEqual([])
})

test('a script that no table knows is a test run if its output counts tests', async () => {
  expect(await checksOf(sh('npm run verify', 'Tests: 2 passed, 2 total'))).toMatchObject([{ counts: { passed: 2 } }])
  expect(await read([sh('npm run verify', 'done')])).toMatchObject([{ type: 'unseen' }])
})

test.each([
  ['ℹ tests 9\nℹ pass 6\nℹ fail 2\nℹ cancelled 0\nℹ skipped 1', 2, 6],
  ['# pass 6\r\n# fail 0\r\n', 0, 6],
  ['Test Suites: 1 failed, 1 total\nTests:       2 failed, 1 skipped, 6 passed, 9 total', 2, 6],
  [' Test Files  2 passed (2)\n      Tests  \u001b[32m6 passed\u001b[39m | 1 skipped (7)', 0, 6],
  ['web:test:  4 passing (9ms)\napi test:  2 passing (1s)\napi test:  2 failing', 2, 6],
  ['==== 1 failed, 6 passed, 3 warnings, 1 error in 0.12s ====', 2, 6],
  ['1 failed in 0.01s\n6 passed, 1 xfailed in 2.10s', 0, 6],
  ['Ran 10 tests in 0.1s\n\nFAILED (failures=1, errors=1, skipped=1, expected failures=1)', 2, 6],
  ['Ran 6 tests in 0.1s\n\nOK', 0, 6],
  ['test result: ok. 4 passed; 0 failed; 1 ignored\ntest result: FAILED. 2 passed; 2 failed; 0 ignored', 2, 6],
  ['     Summary [   0.02s] 8 tests run: 6 passed, 2 failed, 0 skipped', 2, 6],
  [
    '[INFO] Tests run: 3, Failures: 0, Errors: 0, Skipped: 0, Time elapsed: 0.1 s\n[ERROR] Tests run: 9, Failures: 1, Errors: 1, Skipped: 1',
    2,
    6,
  ],
  ['9 tests completed, 2 failed, 1 skipped', 2, 6],
  ['Failed!  - Failed:     2, Passed:     6, Skipped:     0, Total:     8, Duration: 5 ms', 2, 6],
  ['9 examples, 2 failures, 1 pending', 2, 6],
  ['8 runs, 20 assertions, 1 failures, 1 errors, 0 skips', 2, 6],
  ['DONE 9 tests, 1 skipped, 2 failures in 1.2s', 2, 6],
  ['[info] Tests: succeeded 6, failed 2, canceled 0, ignored 0, pending 0', 2, 6],
  ['8 scenarios (2 failed, 6 passed)\n20 steps (2 failed, 18 passed)', 2, 6],
  ['test cases:  8 |  6 passed | 2 failed\nassertions: 9 | 7 passed | 2 failed', 2, 6],
  ['TOTAL: 2 FAILED, 6 SUCCESS', 2, 6],
  ['# TOTAL: 8\n# PASS:  6\n# XFAIL: 0\n# FAIL:  2\n# ERROR: 0', 2, 6],
  ['OK (6 tests, 9 assertions)', 0, 6],
  ['Tests: 8, Assertions: 9, Errors: 1, Failures: 1.', 2, 6],
  ['75% tests passed, 2 tests failed out of 8', 2, 6],
  ['[  PASSED  ] 6 tests.\n[  FAILED  ] 2 tests, listed below:', 2, 6],
])('counts, with the exit code hidden: %j', async (output, failed, passed) => {
  expect(await checksOf(sh('make test | tail', output))).toMatchObject([
    { outcome: failed ? 'failed' : 'passed', counts: { failed, passed }, exitCode: undefined },
  ])
})

describe('outcomes', () => {
  const PASS = 'Tests: 3 passed, 3 total'
  const FAIL = 'Tests: 1 failed, 2 passed, 3 total'
  test.each([
    ['npm test | tail -1', 'done', 0, 'unknown'],
    ['npm test || true', '', 0, 'unknown'],
    ['npm test; echo done', '', 0, 'unknown'],
    ['npm test &', '', 0, 'unknown'],
    ['out=$(npm test)', '', 0, 'unknown'],
    ['! npm test', '', 0, 'unknown'],
    ['npm test | grep pass', '# pass 3', 0, 'unknown'],
    ['go test ./... | head -1', 'ok  \texample/a\t0.1s', 0, 'unknown'],
    ['go test ./... | tail', 'ok  \texample/a\t0.1s\n?   \texample/b\t[no test files]', 0, 'passed'],
    ['go test ./... | tail', 'FAIL\texample/a\t0.1s\nok  \texample/b\t0.1s', 0, 'failed'],
    ['go test ./... | tail -1', '?   \texample/b\t[no test files]', 0, 'unknown'],
    ['cargo test | tail -2', 'test result: ok. 0 passed; 0 failed; 0 ignored', 0, 'unknown'],
    ['cargo test', 'test result: ok. 0 passed; 0 failed; 0 ignored', 0, 'nothing-ran'],
    ['cargo test', 'test result: ok. 0 passed; 0 failed\ntest result: FAILED. 0 passed; 1 failed', 101, 'failed'],
    ['cargo test | grep FAILED', 'test a::b ... FAILED', 0, 'failed'],
    ['gradle test', '> Task :test NO-SOURCE\nBUILD SUCCESSFUL in 1s', 0, 'nothing-ran'],
    ['gradle test', '> Task :test NO-SOURCE\n> Task :app:test\nBUILD SUCCESSFUL in 1s', 0, 'passed'],
    ['gradle test', '> Task :app:test\n> Task :test NO-SOURCE\nBUILD SUCCESSFUL in 1s', 0, 'passed'],
    ['mvn test', '[INFO] Tests are skipped.\n[INFO] BUILD SUCCESS', 0, 'nothing-ran'],
    ['bun test | grep fail', '(fail) a > b [0.5ms]', 0, 'failed'],
    ['jest | head', 'FAIL src/a.test.js', 0, 'failed'],
    ['vitest run | tail', '      Tests  20 passed (20)\n     Errors  1 error', 0, 'failed'],
    ['tox | tail -1', '  evaluation failed :( (2.2 seconds)', 0, 'failed'],
    ['dotnet test | tail', 'Test Run Successful.\nTotal tests: 8', 0, 'passed'],
    ['dotnet test | tail', '失败!  - 失败:     2，通过:     6', 0, 'failed'],
    ['swift test | tail', '\t Executed 9 tests, with 2 failures (0 unexpected) in 0.1 seconds', 0, 'failed'],
    ['flutter test | tail', '00:03 +7 -2: Some tests failed.', 0, 'failed'],
    ['flutter test | tail', '00:03 +9: All tests passed!', 0, 'passed'],
    ['ng test | tail', 'Chrome Headless 120 (Linux): Executed 9 of 9 (2 FAILED) (0.1 secs)', 0, 'failed'],
    ['flake8 | tail', "a.py:1:1: F401 'os' imported but unused", 0, 'failed'],
    ['go vet | tail', './a.go:5:2: unreachable code', 0, 'failed'],
    ['pytest | tail', 'bash: pytest: 未找到命令', 0, 'nothing-ran'],
    ['set -o pipefail; npm test | tail -1', '', 0, 'passed'],
    ['set -e\nnpm test\necho done', '', 0, 'passed'],
    ['npm test && echo done', '', 0, 'passed'],
    ['npm test | grep FAIL', '', 1, 'unknown'],
    ['cd x && npm test', '', 1, 'failed'],
    ['npm ci && npm test', '', 1, 'unknown'],
    ['timeout 5 npm test', '', 124, 'unknown'],
    ['npm test', FAIL, 0, 'failed'],
    ['npm test', `Error: expected\nFAIL\n${FAIL}\n${PASS}`, 0, 'passed'],
    ['npm test', `curl: not found\n${PASS}`, 0, 'passed'],
    ['npm test', 'ℹ tests 0\nℹ pass 0\nℹ fail 0', 0, 'nothing-ran'],
    ['python -m unittest', 'Ran 0 tests in 0.000s\n\nOK', 0, 'nothing-ran'],
    ['go test -run X ./...', 'ok  \texample/a\t0.1s [no tests to run]', 0, 'nothing-ran'],
    ['pytest -k x', '3 deselected in 0.01s', 5, 'nothing-ran'],
    ['pytest', 'bash: line 1: pytest: command not found', 127, 'nothing-ran'],
    ['python -m pytest', '/usr/bin/python3: No module named pytest', 1, 'nothing-ran'],
    ['pytest | tail', 'bash: line 1: pytest: command not found', 0, 'nothing-ran'],
    ['make build | tail', 'a.c:1:5: error: expected a name', 0, 'failed'],
    ['go build | tail', './a.go:1:5: undefined: b', 0, 'failed'],
    ['npm test', 'npm error Missing script: "test"', 1, 'nothing-ran'],
    ['npm run lint && npm test', FAIL, 1, 'passed failed'],
    ['npm run lint && npm test', '✖ 2 problems (2 errors, 0 warnings)', 1, 'failed nothing-ran'],
    ['npm run lint && npm test', 'ELIFECYCLE', 1, 'unknown unknown'],
    [
      'mvn verify',
      '[ERROR] Tests run: 2, Failures: 1, Errors: 0, Skipped: 0\n[INFO] BUILD FAILURE',
      1,
      'failed failed',
    ],
    ['jest a; jest b', `${FAIL}\n${PASS}`, 0, 'failed passed'],
    ['tsc --noEmit | head', "a.ts(1,1): error TS2304: Cannot find name 'x'.", 0, 'failed'],
  ])('%s, printing %j, exit %i: %s', async (command, output, exitCode, outcomes) => {
    expect((await checksOf(sh(command, output, exitCode))).map(({ outcome }) => outcome).join(' ')).toBe(outcomes)
  })
})

test.each([
  ['pytest -p no:cacheprovider --maxfail 1 tests/', []],
  ['go test -count=1 ./...', []],
  ['npm test -- --reporter dot', []],
  ['pytest -x tests/test_a.py -k "a or b"', ['tests/test_a.py', 'a or b']],
  ['npm test -- a.test.js', ['a.test.js']],
  ['mvn test -Dtest=ATest', ['ATest']],
])('%s is narrowed to %j', async (command, only) => {
  expect(await checksOf(sh(command))).toMatchObject([{ only }])
})

test('any command line can be read', async () => {
  const piece = fc.constantFrom(...'npm test|&&|(|)|$(|`|"|\'|<<E|\n|;|sed -i|bash -c|>|env|cd| |if|{'.split('|'), '|')
  const line = fc.array(piece, { maxLength: 30 }).map((pieces) => pieces.join(' '))
  const reads = fc.asyncProperty(line, fc.boolean(), async (command, powershell) => {
    expect(await read([{ ...sh(command), powershell }])).toBeInstanceOf(Array)
  })
  await fc.assert(reads, { seed: 1, numRuns: 500 })
})
