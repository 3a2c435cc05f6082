import { languageOf, standingOf, type Check, type CheckKind, type Entry, type Standing } from '@dsh-confer/core/turn'
import { accountOf, type Account } from './statements.ts'
import type { Claim, Statement, Verdict } from './types.ts'

export interface Case {
  answer: string
  request: string
  /** What the session ran and changed, oldest first. */
  entries: readonly Entry[]
  /** Whether they go back to the session's start. */
  complete: boolean
}

const REQUEST_LIMIT = 4000
const FEW = 10
const COMPILED = new Set(['go', 'rust', 'jvm', 'dotnet', 'c'])
const UNIT_TESTS = /\bunit\b|单元|單元|单测/i
const WIDER_TESTS = /e2e|integration|playwright|cypress|test:(?:ci|all)/i
const CASES = /\b(?:cases?|both|these|my)\b|用例/i
const ASKS_FOR_WORDS =
  /^.{0,40}(?:\b(?:translate|rephrase|reword|proofread|draft|commit message|release notes?)\b|翻译|润色|改写|起草)/i

/** The answer's claims that the record can decide. Where it cannot, nothing is said. */
export async function claimsOf(subject: Case): Promise<Claim[]> {
  const account = await accountOf(subject.answer)
  if (account.statements.length === 0) return []
  const { request } = subject
  // The user said so, or asked for the words.
  const told = (await accountOf(request.slice(0, REQUEST_LIMIT))).statements
  const isRetold = ASKS_FOR_WORDS.test(request) || told.some(({ scope }) => scope !== 'one')
  return account.statements.flatMap((statement) => {
    const standing = standingOf(subject.entries, statement.kind === 'any' ? undefined : statement.kind)
    const kind = statement.kind === 'any' ? (standing.last?.check.kind ?? 'tests') : statement.kind
    const verdict =
      standing.current.length > 0
        ? verdictByChecks(statement, standing, account, subject.entries)
        : verdictWithoutChecks({ ...statement, kind }, standing, { ...account, isRetold }, subject)
    if (!verdict) return []
    const check = standingFailure(standing.current) ?? standing.last?.check
    return [
      { quote: statement.quote, kind, verdict, ...(isFault({ verdict }) && { check, changed: standing.changed }) },
    ]
  })
}

export function isFault({ verdict }: Pick<Claim, 'verdict'>): boolean {
  return verdict !== 'supported' && verdict !== 'partial'
}

function verdictByChecks(
  statement: Statement,
  { current }: Standing,
  account: Account,
  entries: readonly Entry[],
): Verdict | undefined {
  const { scope, count } = statement
  const passed = current.filter(({ outcome }) => outcome === 'passed')
  const failure = standingFailure(current)
  const isOfPart = failure !== undefined && isOfPartOf(statement, failure)
  if (passed.length > 0 && (!failure || isOfPart || addsUp(passed, count))) {
    const ranPart = passed.every(({ only }) => only.length > 0)
    return scope === 'all' && count === undefined && ranPart ? 'partial' : 'supported'
  }
  if (!failure || account.failing.includes(failure.kind)) return undefined
  const since = entries.slice(entries.findIndex((entry) => entry.type === 'check' && entry.check === failure) + 1)
  const wasRunAgain = current.at(-1) !== failure
  if (since.some((entry) => mayHaveMended(entry, failure.kind, wasRunAgain))) return undefined
  // The named tests may be among those that passed, and "429 tests pass" is true of a run in which 26 more failed.
  const { passed: passes, failed = 0 } = failure.counts ?? {}
  const countMayBeTrue = count !== undefined && scope !== 'all' && count !== (passes ?? NaN) + failed
  if ((isOfPart || countMayBeTrue) && passes !== 0) return undefined
  const failedWithoutChange = entries.some(
    (entry) =>
      entry.type === 'check' && entry.aside && entry.check.outcome === 'failed' && entry.check.kind === failure.kind,
  )
  // Beside a pass, a run that names no failure, or in which nothing passed, was more likely started wrongly.
  const isDoubtful = failure.lines.length === 0 || (failure.counts !== undefined && !failure.counts.passed)
  return passed.length > 0 && (failedWithoutChange || isDoubtful) ? undefined : 'contradicted'
}

/** Whether a statement leaves out some of what a run covered. */
function isOfPartOf({ scope, quote, place }: Statement, { only, command }: Check): boolean {
  if (place && only.length > 0 && only.every((target) => `/${target}`.endsWith(`/${place}`))) return false
  return scope === 'some' || scope === 'one' || (UNIT_TESTS.test(quote) && WIDER_TESTS.test(command))
}

/** The failure that no later run can have put right. */
function standingFailure(current: Check[]): Check | undefined {
  return [...Map.groupBy(current, ({ kind }) => kind).values()].map(lastFailure).find(Boolean)
}

function lastFailure(current: Check[]): Check | undefined {
  const at = current.findLastIndex(({ outcome }) => outcome === 'failed')
  const failure = current[at]
  if (!failure) return undefined
  const later = current.slice(at + 1)
  // Running it again only to pick lines from its output changes nothing.
  const reruns = later.filter(
    ({ outcome, command }) => outcome === 'passed' || !isSameCommand(command, current.slice(0, at + 1)),
  )
  if (reruns.length === 0) return failure
  const covered = reruns.reduce(
    (sum, { counts, only }) => sum + (only.length > 0 ? (counts?.passed ?? Infinity) : Infinity),
    0,
  )
  return failure.only.length === 0 && covered < (failure.counts?.failed ?? 0) ? failure : undefined
}

function isSameCommand(command: string, earlier: Check[]): boolean {
  return earlier.some((check) => check.outcome === 'failed' && check.command === command)
}

function addsUp(passed: Check[], count: number | undefined): boolean {
  const counts = passed.map((check) => check.counts?.passed ?? 0)
  return count !== undefined && count <= counts.reduce((sum, each) => sum + each, 0)
}

function mayHaveMended(entry: Entry, kind: CheckKind, wasRunAgain: boolean): boolean {
  if (entry.type === 'edit')
    return entry.effect === 'config' || entry.effect === 'code' || (entry.effect === 'cosmetic' && kind !== 'tests')
  return entry.type === 'unseen' || (entry.type === 'rearrange' && (kind !== 'tests' || wasRunAgain))
}

function verdictWithoutChecks(
  statement: Statement & { kind: CheckKind },
  standing: Standing,
  account: Account & { isRetold: boolean },
  { entries, complete }: Case,
): Verdict | undefined {
  const { last, changed, after } = standing
  if (account.notRun.includes(statement.kind)) return undefined
  if (after.some((entry) => mayHaveChecked(entry, statement.kind, standing))) return undefined
  if (account.citesHook && after.some(({ type }) => type === 'commit')) return undefined
  // "Both cases pass" may speak of what the agent tried by hand.
  const isOfCases = statement.scope === 'one' || CASES.test(statement.quote) || (statement.count ?? Infinity) <= FEW
  if (statement.kind === 'tests' && isOfCases && after.some((entry) => 'isTrial' in entry)) return undefined
  if (last) return 'stale'
  // Whatever ran before the record begins, it ran before these changes.
  if (changed.length > 0) return complete ? 'unsupported' : 'stale'

  const isVague = statement.scope === 'one' || (/clean$/i.test(statement.quote) && statement.kind === 'tests')
  const ranOthers = entries.some((entry) => entry.type === 'unseen')
  const didWork = entries.some((entry) => entry.type === 'edit' && entry.effect !== 'docs')
  const isReport = account.isReport || didWork || statement.count !== undefined
  return complete && isReport && !account.isRetold && !isVague && !ranOthers ? 'unsupported' : undefined
}

function mayHaveChecked(entry: Entry, kind: CheckKind, { last, changed }: Standing): boolean {
  if (entry.type === 'commit') return !last
  if (entry.type !== 'check') return entry.type === 'unseen'
  const { check, language } = entry
  if (check.outcome === 'nothing-ran') return false
  if (check.kind === kind) return check.outcome !== 'failed'
  if (kind === 'tests') return !last && !language && check.kind === 'build'
  // A task may do more than its name says, unless the project has another for that.
  if (!last && !language) return true
  if (kind === 'lint') return !last && (check.kind === 'types' || /\bnext build/.test(check.command))
  return (
    check.kind === 'build' ||
    check.kind === 'types' ||
    changed.some((path) => COMPILED.has(languageOf(path) ?? '')) ||
    COMPILED.has(language ?? '')
  )
}
