/** Types only, so client code may import it. */

export type CheckKind = 'tests' | 'build' | 'lint' | 'types'

/** `nothing-ran` is a tool that did not start or found no tests. `unknown` ran, but its result was hidden or is not in. */
export type CheckOutcome = 'passed' | 'failed' | 'unknown' | 'nothing-ran'

/** Tests, without those that were skipped. Some runners count only failures. */
export interface Counts {
  failed: number
  passed?: number
}

/** A test, build, lint or type-check command that the Primary ran. */
export interface Check {
  kind: CheckKind
  command: string
  outcome: CheckOutcome
  /** Only where it is this command's own. */
  exitCode?: number
  counts?: Counts
  /** The lines of output that decided it. */
  lines: string[]
  /** The files, packages or names that a test run was narrowed to. */
  only: string[]
}

/** A check that only this project has. It matches a command that starts with these words. */
export interface OwnCommand {
  command: string
  kind: CheckKind
}

export type Language = 'javascript' | 'python' | 'go' | 'rust' | 'jvm' | 'dotnet' | 'ruby' | 'php' | 'c' | 'other'
