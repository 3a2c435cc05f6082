import type { Check } from '../checks/types.ts'
import type { Weakening } from '../edits/types.ts'
import { hasFacts } from './summary.ts'
import type { Facts } from './types.ts'

const FILES_NAMED = 8

const WEAKENED: Record<Weakening['how'], (count: number) => string> = {
  'file-deleted': () => 'the test file was deleted',
  'tests-deleted': (count) => `${count} of its tests deleted`,
  'tests-skipped': (count) => `${count} of its tests now skipped`,
  'assertions-removed': (count) => `${count} of its assertions removed`,
  'checker-silenced': (count) => `a checker silenced in ${count === 1 ? 'one place' : `${count} places`}`,
}

/** The facts as lines for a model, or '' if there are none. Commands and paths are the agent's text: fence it. */
export function describeFacts(facts: Facts): string {
  if (!hasFacts(facts)) return ''
  const { results, changed, weakened, hasUnseen } = facts
  const lines = results.map(({ check, changedSince }) => {
    const since = changedSince.length > 0 ? ` Changed after it: ${listFiles(changedSince)}.` : ''
    return `Check (${check.kind}): ${describeCheck(check)}.${since}`
  })
  if (results.length === 0) lines.push('No test, build, lint or type check was seen in this Turn.')
  if (hasUnseen) lines.push('A subagent, a hook or a script may have run other checks.')
  if (changed.length > 0) lines.push(`Changed: ${listFiles(changed)}.`)
  return [...lines, ...weakened.map(describeWeakening)].join('\n')
}

export function describeCheck({ command, outcome, counts, exitCode, only }: Check): string {
  const what = `\`${command}\`${only.length > 0 ? ', a part of the tests,' : ''}`
  if (outcome === 'unknown') return `${what} ran, but its result cannot be told`
  if (outcome === 'nothing-ran') return `${what} ran nothing`
  if (outcome === 'passed') return `${what} passed${counts?.passed ? ` (${counts.passed} of ${counts.passed})` : ''}`
  if (!counts) return `${what} failed${exitCode ? ` with exit code ${exitCode}` : ''}`
  return `${what} failed (${counts.failed}${counts.passed === undefined ? '' : ` of ${counts.failed + counts.passed}`} failed)`
}

export function describeWeakening({ path, how, count }: Weakening): string {
  return `${path}: ${WEAKENED[how](count)}.`
}

export function listFiles(paths: readonly string[]): string {
  const more = paths.length - FILES_NAMED
  return paths.slice(0, FILES_NAMED).join(', ') + (more > 0 ? ` and ${more} more` : '')
}
