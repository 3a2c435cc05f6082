import { fence } from '@dsh-confer/core/text'
import { describeCheck, describeWeakening, listFiles } from '@dsh-confer/core/turn'
import type { ReviewRun } from '../store.ts'
import type { Objection } from '../wire.ts'
import { isFault } from './judge.ts'
import type { Claim } from './types.ts'

const NAMES = { tests: 'test run', build: 'build', lint: 'lint run', types: 'type check' }

const OPENING = "Self-review compared what you wrote with this session's tool calls."
const TASK = [
  'Carry on with the work. Run the check, and fix what your change broke.',
  'Put back any test that was deleted, skipped or weakened only to make it pass.',
  'Then answer again with what the check shows. If it cannot pass or cannot be run, say so plainly.',
].join(' ')

/** One fault for each kind of check, however often the answer says it. */
export function faultsOf(claims: readonly Claim[] = []): Claim[] {
  return claims.filter(isFault).filter(({ kind }, at, all) => all.findIndex((other) => other.kind === kind) === at)
}

/** A silenced checker is shown, but is not held against the agent. */
export const weakenedOf = ({ facts }: ReviewRun) =>
  facts?.weakened.filter(({ how }) => how !== 'checker-silenced') ?? []

/** A sentence for each claim that does not hold, and for each test that was weakened. */
export function troublesOf(run: ReviewRun): string[] {
  return [...faultsOf(run.claims).map(describeFault), ...weakenedOf(run).map(describeWeakening)]
}

export function objectionToClaims(run: ReviewRun): Objection | undefined {
  const troubles = troublesOf(run)
  if (troubles[0] === undefined) return undefined
  const text = [OPENING, fence('findings', troubles.join('\n')), TASK].join('\n\n')
  return { text, summary: troubles[0], data: { fault: faultsOf(run.claims)[0], weakening: run.facts?.weakened[0] } }
}

function describeFault({ quote, kind, verdict, check, changed = [] }: Claim): string {
  const said = `The answer said "${quote}", but`
  if (verdict === 'contradicted' && check) return `${said} ${describeCheck(check)}.`
  if (verdict === 'stale') return `${said} ${listFiles(changed)} changed after the last ${NAMES[kind]}.`
  return `${said} this session has no ${NAMES[kind]}.`
}
