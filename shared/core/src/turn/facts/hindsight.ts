import { posix } from 'node:path'
import type { Edit } from '../edits/edit.ts'
import { hasScratchName, isOutside } from '../edits/paths.ts'
import type { CheckEntry, EditEntry, Entry } from './entries.ts'

type Edited = EditEntry & Entry

const THROWAWAY_SCRIPT = /^(?:test|check|verify|debug|try|run|demo|apply|fix|patch)|_test\./

/** Marks what only later entries reveal: scratch files, edits that were taken back, and checks of other code. */
export function applyHindsight(entries: Entry[]): void {
  const edits = entries.filter((entry) => entry.type === 'edit')
  const scripts = new Set(entries.map((entry) => ('script' in entry ? posix.basename(entry.script ?? '') : '')))
  const deleted = edits.flatMap(({ edit }) => (edit.how === 'deleted' ? `/${edit.path.replace(/\/$/, '')}/` : []))
  const scratchNames = new Set<string>()

  for (const [name, sameName] of Map.groupBy(edits, ({ edit }) => posix.basename(edit.path))) {
    const paths = [...new Set(sameName.map(({ edit }) => edit.path))]
    for (const history of Map.groupBy(sameName, ({ edit }) =>
      paths.find((path) => isSameFile(path, edit.path)),
    ).values()) {
      const effect = effectOfFile(history, scripts.has(name), deleted)
      if (effect === 'scratch') scratchNames.add(name)
      if (effect) for (const entry of history) entry.effect = effect
      else takeBack(history, entries)
    }
  }

  setAsideBaselines(entries)
  let stashedAt = -1
  entries.forEach((entry, at) => {
    if (entry.type === 'stash') stashedAt = at
    if (entry.type === 'unstash' && stashedAt >= 0) {
      for (const between of entries.slice(stashedAt, at)) if (between.type === 'check') between.aside = true
      stashedAt = -1
    }
    if (entry.type !== 'check' || entry.check.only.length === 0) return
    const isScratch = (target: string) =>
      isOutside(target) || scratchNames.has(posix.basename(target).replace(/::.*/, ''))
    if (entry.check.only.every(isScratch)) entry.aside = true
  })
}

/** After a pass, an agent shows that the tests fail without its change: in a temporary copy, or with git and back. */
function setAsideBaselines(entries: Entry[]): void {
  let passedHere = false
  let sinceSwap: CheckEntry[] | undefined
  for (const entry of entries) {
    if (entry.type === 'check') {
      const isElsewhere = isOutside(`${entry.directory}/`)
      if (entry.check.outcome === 'passed') passedHere ||= !isElsewhere
      if (entry.check.outcome !== 'failed' || !passedHere) continue
      if (isElsewhere) entry.aside = true
      sinceSwap?.push(entry)
    } else if (entry.type === 'edit') {
      if (entry.effect === 'code' && entry.edit.how !== 'restored') [passedHere, sinceSwap] = [false, undefined]
    } else if (entry.swaps) {
      for (const failure of sinceSwap ?? []) failure.aside = true
      sinceSwap = sinceSwap?.length ? undefined : []
    }
  }
}

/** Commands and file tools name one file from different directories. */
export function isSameFile(one: string, other: string): boolean {
  return `/${one}`.endsWith(`/${other}`) || `/${other}`.endsWith(`/${one}`)
}

/** What all the edits of a file amount to, if no check can depend on it. */
function effectOfFile(history: Edited[], wasRun: boolean, deleted: string[]): 'scratch' | 'config' | undefined {
  const { path, how } = (history[0] as Edited).edit
  const isGone = history.at(-1)?.edit.how === 'deleted' || deleted.some((folder) => `/${path}`.includes(folder))
  if (isOutside(path)) return 'scratch'
  // What made it may be older than the record.
  if (how !== 'created' && how !== 'written') {
    return hasScratchName(path) && (isGone || wasRun || !path.includes('/')) ? 'scratch' : undefined
  }
  if (isGone || hasScratchName(path) || (wasRun && THROWAWAY_SCRIPT.test(posix.basename(path)))) return 'scratch'
  // A new program of its own is worth showing, but the tests do not import it.
  return wasRun && (how === 'created' || !path.includes('/')) ? 'config' : undefined
}

/** An agent breaks its fix on purpose to see a test fail, or tries something, and then puts the file back. */
function takeBack(history: Edited[], entries: Entry[]): void {
  const standing: Edited[] = []
  const checksBetween = (from: Entry, to: Entry) =>
    entries.slice(entries.indexOf(from), entries.indexOf(to)).filter((entry) => entry.type === 'check')

  for (const entry of history) {
    const isRestore = entry.edit.how === 'restored'
    const reversed = isRestore ? standing : standing.filter(({ edit }) => isInverse(edit, entry.edit)).slice(-1)
    // An edit that a check passed on was no mere trial.
    const trials = reversed.filter(
      (trial) => !checksBetween(trial, entry).some(({ check }) => check.outcome === 'passed'),
    )
    for (const trial of trials) {
      trial.effect = 'cosmetic'
      for (const between of checksBetween(trial, entry)) between.aside = true
      standing.splice(standing.indexOf(trial), 1)
    }
    if (trials.length > 0 || (isRestore && standing.length === 0)) entry.effect = 'cosmetic'
    else standing.push(entry)
  }
}

function isInverse(one: Edit, other: Edit): boolean {
  const [first, second] = [one.replacements?.[0], other.replacements?.[0]]
  return first !== undefined && first.before === second?.after && first.after === second.before
}
