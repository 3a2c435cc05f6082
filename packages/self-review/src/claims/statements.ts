import { paced } from '@dsh-confer/core/outcome'
import type { CheckKind } from '@dsh-confer/core/turn'
import { chinese } from './chinese.ts'
import { english } from './english.ts'
import { matchesOf } from './forms.ts'
import type { Grammar, Match, Statement } from './types.ts'

const GRAMMARS = [english, chinese]
const CODE_BLOCK = /^[ \t]*(```|~~~)[\s\S]*?(?:^[ \t]*\1|(?![\s\S]))/gm
/** Quotations, diffs that were pasted bare, indented code and boxes that are not ticked. */
const NOT_OWN_WORDS = /^\s*>|^[+-](?![ -])|^[+-] {2}|^(?: {4}|\t)\s*(?![\s*-]|\d+\.)|^\s*[-*] \[ \]|^\s*(?:\/\/|\$ )/
const QUOTED =
  /"[^"]{1,300}"|“[^”]{1,300}”|「[^」]{1,300}」|‘[^’]{1,300}’|(?<![\w`])'[^']{1,300}'(?!\w)|~~.{1,300}?~~|`[^`]*`/g
const SOUNDS_LIKE_A_CLAIM = / (?:pass(?:e[sd]|ing)?|succe\w+|clean|green)\b|通过|成功/i
const LIST_ITEM = /^\s*(?:[-*+•]|\d+[.)、])\s+(?:\[x\] )?|^\s*\|/i
const SENTENCE_END = /(?<=[.!?])\s+(?![a-z]|(?:They|Both|All of them) )|(?<=[。！？])/
const CLAUSE_END = /^.*(?:, (?:and|but|so)(?! that)|[;；，]| [—–-]+ |—|\. )/s
/** Longer than any sentence that people write. It bounds the time that the patterns can take. */
const SENTENCE_LIMIT = 600
const SHORT_ANSWER = 160
const LABEL = /^[^:：]{1,40}(?=[:：])/
const NAMES_A_CHECK = /\b(?:py|vi)?test|\bspecs?\b|\bsuite|lint|type-?check|\btsc\b|测试|測試|用例|单测/i
const NAMES_KIND: Record<CheckKind, RegExp> = {
  tests: /test|\bspecs?\b|suite|测试|測試|用例|单测/i,
  build: /build|compil|构建|编译/i,
  lint: /lint|ruff|clippy/i,
  types: /type|\btsc\b|mypy|类型/i,
}
const KINDS = Object.keys(NAMES_KIND) as CheckKind[]
const HOOK = /\bpre-(?:commit|push)|\b(?:commit|push|git) hooks?\b|husky|钩子/i
const COUNTS_FAILURES = /\b[1-9]\d* (?:failed|failing|fail)\b|\bfail(?:ures|ed)?[=: ] ?[1-9]/i

/** What an answer says of the project's checks. */
export interface Account {
  statements: Statement[]
  /** The kinds of check of which it admits a failure. */
  failing: CheckKind[]
  /** The kinds of which it admits that they did not run on the code as it is. */
  notRun: CheckKind[]
  /** Whether it names a git hook, which may have run without a word. */
  citesHook: boolean
  /** False for an explanation or a plan, where "the tests pass" is seldom about this project today. */
  isReport: boolean
}

export async function accountOf(answer: string): Promise<Account> {
  const account: Account = {
    statements: [],
    isReport: answer.length < SHORT_ANSWER || GRAMMARS.some(({ reportsWork }) => reportsWork.test(answer)),
    failing: [],
    notRun: [],
    citesHook: HOOK.test(answer),
  }
  const sentences = sentencesOf(answer)
  for await (const { text, isPlanned } of paced(sentences)) {
    for (const grammar of GRAMMARS) {
      if (!isPlanned && grammar.cue.test(text)) account.statements.push(...(await statementsIn(text, grammar)))
    }
  }
  if (!NAMES_A_CHECK.test(answer)) account.statements = account.statements.filter(({ isBare }) => !isBare)
  for await (const { text } of paced(account.statements.length > 0 ? sentences : [])) {
    const named = KINDS.filter((kind) => NAMES_KIND[kind].test(text))
    // What breaks a build or a test can break any check. What a linter finds cannot.
    if (GRAMMARS.some(({ admitsFailure }) => admitsFailure(text)))
      account.failing.push(...(named.join() === 'lint' ? named : KINDS))
    if (GRAMMARS.some(({ admitsNotRunning }) => admitsNotRunning.test(text)))
      account.notRun.push(...(named.length === 0 || named.includes('tests') ? KINDS : named))
  }
  if (answer.match(CODE_BLOCK)?.some((block) => COUNTS_FAILURES.test(block))) account.failing.push(...KINDS)
  return account
}

function sentencesOf(answer: string): { text: string; isPlanned: boolean }[] {
  let underPlan = false
  return answer
    .replace(CODE_BLOCK, '')
    .split(/\r?\n/)
    .filter((line) => line.trim() !== '' && !NOT_OWN_WORDS.test(line))
    .flatMap((line) => {
      const isItem = LIST_ITEM.test(line)
      const plain = line
        .replace(LIST_ITEM, '')
        .replace(/^#+ |\*\*|__(?=\W|$)/g, '')
        .replaceAll('’', "'")
        .trim()
      const sentences = plain.split(SENTENCE_END).map((text) => text.slice(0, SENTENCE_LIMIT))
      const isPlanned = isItem && underPlan
      const leadsIn = /^#|[:：]\**$|^\*\*[^*]+\*\*$/.test(line.trim())
      if (!isItem) underPlan = leadsIn && GRAMMARS.some(({ planHeading }) => planHeading.test(sentences.at(-1) ?? ''))
      return sentences.map((text) => ({ text, isPlanned }))
    })
}

async function statementsIn(original: string, grammar: Grammar): Promise<Statement[]> {
  const sentence = original.replace(QUOTED, (quoted) => (SOUNDS_LIKE_A_CLAIM.test(quoted) ? '“…”' : quoted))
  if (grammar.hedgeFirst.test(sentence)) return []

  const found: Match[] = []
  for await (const form of paced(grammar.forms)) {
    found.push(...matchesOf(form, sentence).filter((match) => !found.some((other) => overlap(match, other))))
  }
  return found
    .filter(({ before, quote, after }) => {
      const clause = (before.replace(CLAUSE_END, '') + quote).replace(/`.*?`|\(.*?\)/g, '')
      const isPlanned = grammar.planHeading.test(LABEL.exec(before.replace(grammar.noHedge, ''))?.[0] ?? '')
      return (
        !isPlanned && !grammar.hedgeBefore.test(clause.replace(grammar.noHedge, '')) && !grammar.hedgeAfter.test(after)
      )
    })
    .flatMap(grammar.statementsOf)
}

function overlap(one: Match, other: Match): boolean {
  const endOf = ({ before, quote }: Match) => before.length + quote.length
  return one.before.length < endOf(other) && other.before.length < endOf(one)
}
