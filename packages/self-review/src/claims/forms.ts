import { purposeOf, type CheckKind } from '@dsh-confer/core/turn'
import type { Match, Statement } from './types.ts'

const TASK_OF_ALL_CHECKS = /^(?:make|just|pnpm|yarn|\w+ run) (?:check|verify|validate)$/

/**
 * A statement that ends in `predicate`. That is found first, and the rest is read backwards from it: read forwards,
 * every word could start a subject, and a long sentence would take seconds.
 */
export function endingIn(start: string, predicate: string, end: string): RegExp {
  return new RegExp(`${predicate}${end}(?<=(?<quote>${start}${predicate}))`, 'gi')
}

export function matchesOf(form: RegExp, sentence: string): Match[] {
  return [...sentence.matchAll(form)].map(({ 0: matched, index, groups: { quote = matched, subjects = '' } = {} }) => {
    const end = index + matched.length
    return { quote, subjects, before: sentence.slice(0, end - quote.length), after: sentence.slice(end) }
  })
}

/** Tells the kind of check from a language's own word for it, or from a command in backticks. */
export function kindReader(names: Record<Statement['kind'], string>): (name: string) => Statement['kind'] | undefined {
  const rows = Object.entries(names).map(([kind, words]) => ({ kind, words: new RegExp(`^(?:${words})$`, 'i') }))
  return (name) => {
    const plain = name.replaceAll('`', '')
    const known = rows.find(({ words }) => words.test(plain))?.kind as Statement['kind'] | undefined
    const jobs = () => plain.split(' && ').flatMap((command) => purposeOf(command.split(' ')).jobs)
    const kind = known ?? jobs().findLast((job): job is CheckKind => job !== 'format')
    return kind ?? (TASK_OF_ALL_CHECKS.test(plain) ? 'any' : undefined)
  }
}
