import type { CheckKind, Language } from './types.ts'

/** `format` rewrites layout, and checks nothing. */
export type Job = CheckKind | 'format'

/**
 * The usual tools, by how their command line starts once its wrappers are gone. Each entry is a regular expression,
 * and `…` stands for any arguments. Maven, Gradle and others that run tasks by name are in `tasks.ts`.
 */
const TOOLS: Record<Language, Partial<Record<Job, string[]>>> = {
  javascript: {
    tests: [
      'jest|vitest|mocha|ava|tap|tape|uvu|jasmine|karma start|cypress run|playwright test',
      '(node|tsx)… --test',
      '(bun|deno|ng|react-scripts) test',
    ],
    types: ['(tsc|tsgo)… --noEmit', 'vue-tsc|svelte-check|(deno|astro|flow) check'],
    build: [
      'tsc|tsgo|webpack|rollup|esbuild|tsup|tsdown',
      '(vite|next|nuxt|astro|ng|nest|parcel|bun|react-scripts) build',
    ],
    lint: [
      'eslint|oxlint|stylelint|standard|xo|biome (check|lint|ci)|(deno|next|ng) lint',
      '(prettier|oxfmt)… (--check|-c)',
    ],
    format: ['prettier|oxfmt|dprint|biome format|deno fmt'],
  },
  python: {
    tests: ['pytest|py\\.test|unittest|nose2|nosetests|trial|behave|(manage\\.py|django-admin|django|setup\\.py) test'],
    types: ['mypy|pyright|basedpyright|pytype|(ty|pyrefly|pyre) check'],
    build: ['(uv|poetry|hatch|pdm) build|setup\\.py (build\\w*|sdist|bdist\\w*)|compileall|py_compile'],
    lint: ['ruff(?! format)|flake8|pylint|pyflakes|pycodestyle', '(black|isort|ruff format)… --check(-only)?'],
    format: ['black|isort|autopep8|yapf|ruff format'],
  },
  go: {
    tests: ['go test|gotestsum|ginkgo'],
    build: ['go build'],
    lint: ['go vet|golangci-lint run|staticcheck|revive'],
    format: ['gofmt|gofumpt|goimports|go fmt|golangci-lint fmt'],
  },
  rust: {
    tests: ['cargo( \\+\\S+)? (test|t|nextest run)(?!.* --no-run)'],
    types: ['cargo( \\+\\S+)? (check|c)'],
    build: ['cargo( \\+\\S+)? (build|b|test)|rustc'],
    lint: ['cargo( \\+\\S+)? (clippy|fmt… --check)'],
    format: ['cargo( \\+\\S+)? fmt|rustfmt'],
  },
  jvm: {
    tests: ['java… \\S*(junit-platform-console\\S*|JUnitCore|TestNG)'],
    build: ['javac|kotlinc|scalac'],
    lint: ['checkstyle|ktlint|detekt'],
  },
  dotnet: {
    tests: ['dotnet (test|vstest)|vstest\\.console|Invoke-Pester'],
    build: ['dotnet (build|publish|pack|msbuild)|msbuild'],
    lint: ['dotnet format… --verify-no-changes|Invoke-ScriptAnalyzer'],
    format: ['dotnet (format|csharpier)'],
  },
  ruby: {
    tests: ['rspec|cucumber|rails test(:\\w+)?', 'ruby… \\S+_(test|spec)\\.rb'],
    types: ['srb tc|steep check'],
    lint: ['rubocop|standardrb'],
  },
  php: {
    tests: ['phpunit|pest|paratest|behat|artisan test|codecept run'],
    types: ['phpstan|psalm'],
    lint: ['phpcs|php -l|pint… --test|php-cs-fixer… (check|--dry-run)'],
    format: ['phpcbf|pint|php-cs-fixer'],
  },
  c: {
    tests: ['ctest|meson test|cmake --build… (--target|-t) test'],
    build: ['gcc|g\\+\\+|cc|c\\+\\+|clang|clang\\+\\+|cmake --build|meson compile'],
    lint: ['clang-tidy|cppcheck|cpplint'],
    format: ['clang-format'],
  },
  other: {
    tests: ['(swift|mix|dart|flutter|bazel|zig build) test|bats'],
    build: ['(swift|flutter|bazel|zig|docker) build|mix compile'],
    lint: ['shellcheck|swiftlint|(dart|flutter) analyze|mix credo'],
  },
}

const ROWS = Object.entries(TOOLS).flatMap(([language, jobs]) =>
  Object.entries(jobs).map(([job, starts]) => ({
    language: language as Language,
    job: job as Job,
    start: new RegExp(`^(?:${starts.join('|').replaceAll('…', '(?: \\S+)*?')})(?= |$)`, 'i'),
  })),
)

/** The first row that matches, and the arguments that follow the tool's name. */
export function toolOf(line: string): { job: Job; language: Language; rest: string } | undefined {
  for (const { start, job, language } of ROWS) {
    const match = start.exec(line)
    if (match) return { job, language, rest: line.slice(match[0].length) }
  }
  return undefined
}
