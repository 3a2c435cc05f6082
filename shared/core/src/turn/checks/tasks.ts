import type { Job } from './tools.ts'
import { OPTIONS } from './wrappers.ts'

/** These run one task, and pass it the words that follow. */
const RUNS_ONE = new RegExp(
  `^(?:(?:npm|pnpm|yarn|bun|composer)${OPTIONS}(?: workspaces? \\S+)?(?: run(?:-script)?)?|node --run|deno task|` +
    `mise(?: run| r)?|hatch run|poe|invoke|just|nx(?: run)?|lerna run)${OPTIONS} (?=[^\\s-])`,
)
/** These take any number of tasks. */
const RUNS_SEVERAL = /^(?:[gn]?make|ninja|task|rake|turbo(?: run)?|tox|nox|sbt|ant|mvnw?|gradlew?)(?= |$)/
/** These test as they build, unless told not to. */
const BUILDS_AND_TESTS = /^(?:mvnw?(?: \S+)* (?:package|verify|install)|gradlew?(?: \S+)* \S*(?:build|check))(?= |$)/
const SKIPS_TESTS = / (?:-DskipTests|-Dmaven\.test\.skip|-x test)/

/** What a task's name says of it. The first row that matches a part of the name decides. */
const NAMES: [part: RegExp, job: Job | undefined][] = [
  [/\b(?:watch|dev|serve|start|setup|prepare|install|clean|gen|generate|seed|list|report|docs?)\b/, undefined],
  [/\b(?:typecheck|types?|typing|tsc|mypy|pyright)\b/, 'types'],
  [/\b(?:lint|eslint|clippy|vet|ruff|flake8|rubocop|checkstyle|ktlint|detekt)\b/, 'lint'],
  [/\b(?:format|fmt|prettier|spotless) check\b|\bcheck (?:format|fmt)\b/, 'lint'],
  [/\b(?:format|fmt|prettier|spotless|fix)\b/, 'format'],
  [/^(?:build|assemble|bundle)\b|\bcompile\b/, 'build'],
  [/\b(?:t|(?:run|unit)?tests?|specs?|e2e|pytest|jest|vitest|coverage|py\d+)\b/, 'tests'],
  [/\bbuild\b/, 'build'],
]

export function jobOfTask(name: string): Job | undefined {
  const parts = name
    .replace(/([a-z])([A-Z])/g, '$1 $2')
    .replace(/[:_./-]/g, ' ')
    .toLowerCase()
  return NAMES.find(([part]) => part.test(parts))?.[1]
}

/** The task that a package manager or the like is asked for, with its arguments. */
export function singleTaskOf(line: string): string | undefined {
  const match = RUNS_ONE.exec(line)
  return match ? line.slice(match[0].length) : undefined
}

/** What `make`, Maven and the like are asked to do. `undefined` stands for a task whose name says nothing. */
export function jobsOfTasks(line: string): (Job | undefined)[] | undefined {
  const runner = RUNS_SEVERAL.exec(line)?.[0]
  if (runner === undefined) return undefined
  if (BUILDS_AND_TESTS.test(line)) return SKIPS_TESTS.test(line) ? ['build'] : ['build', 'tests']

  const tasks = line
    .slice(runner.length)
    .replace(/ -- .*| (?:-[CFfpx]|-pl|--filter|--tests) \S+/g, '')
    .split(/[ ,]/)
    .filter((word) => /^[a-z:][^=]*$/i.test(word) && word !== 'clean')
  if (SKIPS_TESTS.test(line) && tasks.join() === 'test') return ['build']
  if (tasks.some((task) => task !== 'all')) return tasks.map(jobOfTask)
  if (/^[tn]ox/.test(runner)) return ['tests']
  return /make|ninja/.test(runner) ? ['build', undefined] : [undefined]
}
