import type { CheckKind } from './types.ts'

/** A line that a tool prints about its result. */
export interface Summary {
  /** Matched from the line's start, after any prefix that a task runner adds. */
  line: RegExp
  /** The checks that it speaks of. */
  of: CheckKind[]
  /** `counts` means that its numbers say it. */
  says: 'counts' | 'passed' | 'failed' | 'nothing-ran'
  /** It speaks of one test or file, and gives way to a line about the whole run. */
  detail?: true
  /** Tests of this tool print such lines too, so only the last is the run's own. */
  last?: true
}

const TESTS: CheckKind[] = ['tests']
const COMPILED: CheckKind[] = ['build', 'types']
const ANY: CheckKind[] = ['tests', 'build', 'lint', 'types']

const rows = (of: CheckKind[], says: Summary['says'], lines: RegExp[], more?: Partial<Summary>): Summary[] =>
  lines.map((line) => ({ line, of, says, ...more }))

/** A row that starts with a fixed word costs next to nothing. One that starts with `.` or `\S+` slows every line. */
export const SUMMARIES: Summary[] = [
  ...rows(TESTS, 'nothing-ran', [
    /(?:=+ )?(?:no tests ran|\d+ (?:deselected|skipped)(?:, \d+ (?:deselected|skipped|warnings?))*) in \d/, // pytest
    /ERROR: (?:file or directory )?not found: |ImportError while loading conftest /,
    /(?:Error: )?No tests? (?:files )?(?:found|executed|to run|were found|is available|matches)/,
    /Error: no test specified|The following filters did not match any test files|FAIL\t.*\[setup failed\]/,
    /ERROR: \S+ \(unittest\.loader\._FailedTest(?=[\s\S]{0,1500}No module named[\s\S]{0,200}Ran 1 test )/,
  ]),
  ...rows(
    TESTS,
    'nothing-ran',
    [
      /(?:\?|ok) +\t\S+\t.*\[no test(?: files|s to run)\]/, // Go
      /test result: ok\. 0 passed/, // cargo
      /Tests are skipped\./, // Maven
      /> Task :test NO-SOURCE(?![\s\S]*> Task :\S+:test\b)(?<!> Task :\S+:test\b[\s\S]*)/, // Gradle, with one project
    ],
    { detail: true },
  ),
  ...rows(TESTS, 'counts', [/(?:=+ )?\d+ (?:passed|failed|errors?)(?:, \d+ [a-z ]+)* in [\d.]+ ?s/], { last: true }), // pytest
  ...rows(TESTS, 'counts', [
    /(?:#|ℹ) (?:pass|fail|cancelled|PASS:|FAIL:|ERROR:) +\d+$/, // node --test, TAP, Automake
    /Tests:? +\d+ (?:passed|failed|skipped|todo)/, // Jest, Vitest, Pest
    /\d+ (?:pass|fail|passing|failing|passed|failed)(?: \([\d.]+ ?\w+\))?$/, // Bun, Mocha, Playwright
    /\d+ tests? (?:passed|failed)$/, // AVA
    /(?:ok|FAILED) \| \d+ passed/, // Deno
    /Ran \d+ tests? in [\d.]+s/, // unittest
    /(?:OK|FAILED) \((?:[a-z ]+=\d+(?:, )?)+\)$/,
    /(?:=+ )?tests finished: \d+ passed/, // SymPy
    /DONE \d+ tests?[ ,]/, // gotestsum
    /test result: \w+\. \d+ passed/, // cargo
    /Summary \[.*\] \d+ tests? run: /, // nextest
    /Tests run: \d+, Failures: \d+(?:, \w+: \d+)*$/, // Maven, JUnit
    /\d+ tests? completed, \d+ failed/, // Gradle
    /(?:Passed|Failed)! +- +Failed: +\d+|Test summary: total: \d+/, // dotnet
    /Tests: succeeded \d+, failed \d+/, // ScalaTest
    /\d+ scenarios? \(\d+ (?:passed|failed)/, // Cucumber, Behat
    /(?:\[doctest\] )?test cases: +\d+ \| +\d+ (?:passed|failed)/, // Catch2, doctest
    /TOTAL: \d+ (?:FAILED|SUCCESS)/, // Karma
    /Tests Passed: \d+, Failed: \d+/, // Pester
    /\d+ (?:examples?|specs?|runs?|tests?), (?:\d+ assertions?, )?\d+ failures?/, // RSpec, Minitest, Jasmine, ExUnit
    /OK \(\d+ tests?[,)]|Tests: \d+, Assertions: \d+/, // PHPUnit
    /\d+% tests passed, \d+ tests? failed out of \d+/, // CTest
    /\[ {2}(?:PASSED|FAILED) {2}\] \d+ tests?/, // GoogleTest
  ]),
  ...rows(TESTS, 'failed', [
    /Test (?:Files|Suites:) +\d+ failed/, // Vitest, Jest
    /FAIL(?:$|\t\S+)/, // Go
    /DO \*NOT\* COMMIT!/, // SymPy
    /error: (?:test failed|could not compile)/, // cargo
    /Errors {2}\d+ errors?$/, // Vitest
    /✖ +\d+ of \d+ failed/, // Cypress
    /evaluation failed :\(/, // tox
    /Test Run Failed\.|Test run summary: Failed!|失败! +- 失败/, // dotnet
    /Fail: {4,}[1-9]/, // Meson
    /Executed \d+ tests?, with (?:\d+ tests? skipped and )?[1-9]\d* failures?/, // XCTest
    /\d\d:\d\d \+\d+(?: ~\d+)? -\d+: Some tests failed/, // Dart
    /(?:Chrom|Firefox).*: Executed \d+ of \d+ \([1-9]\d* FAILED\)/, // Karma
  ]),
  ...rows(TESTS, 'passed', [
    /congratulations :\)/, // tox
    /Test Run Successful\.|Test run summary: Passed!|已通过! +- 失败: +0/, // dotnet
    /All tests passed \(\d+ assertions?/, // Catch2
    /Executed [1-9]\d* tests?, with (?:\d+ tests? skipped and )?0 failures/, // XCTest
    /\d\d:\d\d \+\d+(?: ~\d+)?: All tests passed/, // Dart
  ]),
  ...rows(
    TESTS,
    'failed',
    [/--- FAIL: |FAILED \S+::|not ok \d+ |\(fail\) |FAIL +\S+\.[jt]sx?\b|FAIL: test\w* \(|test \S+ \.{3} FAILED$/],
    { detail: true },
  ),
  ...rows(TESTS, 'passed', [/ok +\t\S+\t|PASS$|OK$/], { detail: true }),

  ...rows(COMPILED, 'failed', [
    /error (?:TS|CS)\d+: /,
    /error(?:\[E\d+\]: |: could not compile)/, // rustc
    /Found [1-9]\d* errors? in /, // tsc, mypy
    /[1-9]\d* errors?, \d+ warnings?, \d+ (?:informations?|notes?)/, // Pyright
    /Build (?:FAILED|failed with \d)|ninja: build stopped|Failed to compile|error during build|\[ERROR\] Found \d+ errors?/,
  ]),
  ...rows(COMPILED, 'failed', [/(?:fatal )?error: (?<=:\d+: [a-z ]+: )|(?<=\.go:\d+:\d+: )/], {
    detail: true,
  }),
  ...rows(COMPILED, 'passed', [
    /Success: no issues found|0 errors, \d+ warnings?|\[OK\] No errors/,
    /Build succeeded|✓ built in |(?:✓ )?Compiled successfully|Finished .* target\(s\) in /,
  ]),

  ...rows(['lint'], 'failed', [
    /✖ \d+ problems? \([1-9]/, // ESLint
    /Found (?:\d+ warnings? and )?[1-9]\d* errors?\.$/, // Ruff, Biome, oxlint
    /[1-9]\d* issues?:$/, // golangci-lint
    /\d+ files? inspected, [1-9]\d* offenses? detected$/, // RuboCop
    /error: could not compile/, // Clippy
  ]),
  ...rows(['lint'], 'failed', [/[EF]\d{3} (?<=\.py:\d+:\d+: .{5})|(?<=\.go:\d+:\d+: )/], { detail: true }), // Flake8, go vet
  ...rows(['lint'], 'passed', [
    /All checks passed!|0 issues\.$|Found \d+ warnings? and 0 errors|✖ \d+ problems? \(0 errors/,
    /Checked \d+ files? in |\d+ files? inspected, no offenses|Finished .* target\(s\) in /,
  ]),

  // What starts a check says these.
  ...rows(ANY, 'nothing-ran', [
    /(?:(?:line )?\d+: \S+: )?(?:command )?not found$|(?:\S+: )?未找到命令$|command not found: |(?:The term )?'\S+' is not recognized as /,
    /(?:No module named|can't open file)(?<=python[\d.]*(?:\.exe)?: .{15})/,
    /(?:npm (?:error|ERR!) )?Missing script: |Script not found |(?:ERR_PNPM\w+\s+|error )Command "\S+" not found/,
    /\*\*\* No (?:rule to make target|targets specified)|error: (?:unrecognized (?:arguments|subcommand)|no such command)/,
  ]),
  ...rows(ANY, 'failed', [
    /error: script "\S+" exited with code|ELIFECYCLE|npm (?:error|ERR!) (?:Lifecycle script|Test failed)/,
    /\*\*\* \[.*\] (?:Error|错误) \d+$|ERROR +(?:run|task) failed|BUILD FAIL(?:URE|ED)/,
  ]),
  ...rows(ANY, 'passed', [/BUILD SUCCESS|Tasks: +\d+ successful, \d+ total/]),
]
