import { posix } from 'node:path'
import type { CallPosition } from '../changes/types.ts'
import { checkOf, kindsOf, type FinishedLine, type Program } from '../checks/outcome.ts'
import { summaryLinesOf } from '../checks/output.ts'
import { purposeOf } from '../checks/purpose.ts'
import { invocationsOf, resolvePath } from '../checks/shell.ts'
import type { Check, Language, OwnCommand } from '../checks/types.ts'
import { effectOf, type Edit } from '../edits/edit.ts'
import { fileRewrittenBy, shellEditsOf } from '../edits/shell-edits.ts'
import type { Effect } from '../edits/types.ts'
import type { Action, ShellAction } from './actions.ts'

export interface CheckEntry {
  type: 'check'
  check: Check
  /** Set for a known tool. A task may do more than its name says. */
  language?: Language
  /** It says nothing of the code as it is: it ran on stashed or undone work, or on a scratch file. */
  aside?: boolean
}

export interface EditEntry {
  type: 'edit'
  edit: Edit
  effect: Effect
}

/**
 * - `unseen`: a subagent, a hook or an unknown script, which may have run a check or changed a file
 * - `commit`: one that shows no hook, although a quiet one may have run
 * - `write`: a change to files that the command does not name
 * - `rearrange`: a formatter, an installer, or git moving between versions
 */
export interface MarkEntry {
  type: 'unseen' | 'commit' | 'write' | 'rearrange' | 'stash' | 'unstash'
  /** The file that was run. */
  script?: string
}

type Unplaced = CheckEntry | EditEntry | MarkEntry
export type Entry = Unplaced & { call: CallPosition }

export interface Project {
  /** Paths inside it become relative. */
  cwd?: string
  commands?: readonly OwnCommand[]
}

const GIT: [line: RegExp, type: MarkEntry['type']][] = [
  [/^stash (?:pop|apply)/, 'unstash'],
  [/^stash(?! list| show| drop| clear)/, 'stash'],
  [/^(?:commit|push)/, 'commit'],
  [/^(?:apply|am)/, 'write'],
  [/^(?:checkout|switch|restore|reset|rebase|merge|pull|revert|cherry-pick|clean)/, 'rearrange'],
]
const HOOK_OUTPUT = /husky|lefthook|lint-staged|pre-(?:commit|push)|\.{5}(?:Passed|Failed)|^> \S+@|^\[[\w:]+\] \$/im
const INSTALLS = /^\S+(?: pip)? (?:install|i|ci|add|sync|update|mod)(?: |$)(?<!^git .*)/
const ASKS_CI = /^gh (?:pr (?:checks|status)|run |.*(?:check|status|runs)|.*CheckRollup)/
const WRITES_FILES =
  /^(?:g?sed|perl)(?: \S+)* -\w*i|^(?:patch|cp|mv|rm|tee|Set-Content|Out-File)\b|^find .* -(?:exec|delete)/
const INLINE_CODE = /^(?:python|node|ruby|perl|php)(?: -\S+)*? (?:-[cepr]|-)(?: |$)|^(?:python|node)$/
const MAY_TEST = /test|assert|pass|subprocess|system\(|spawn|exec|lint/i

/** Reads actions one by one. It remembers the scripts that were written, to know what running one does. */
export function entryReader({ cwd, commands }: Project): (action: Action) => Entry[] {
  const written = new Map<string, string>()
  const root = cwd === undefined ? undefined : `${resolvePath('.', cwd).replace(/\/$/, '')}/`

  function edited(edit: Edit): EditEntry {
    const full = resolvePath(root ?? '.', edit.path)
    const placed = { ...edit, path: root && full.startsWith(root) ? full.slice(root.length) : full }
    const text = edit.replacements?.map(({ after }) => after).join('\n') ?? ''
    const name = posix.basename(full)
    if (edit.how === 'created' || edit.how === 'written') written.set(name, text)
    else if (written.has(name)) written.set(name, `${written.get(name)}\n${text}`)
    return { type: 'edit', edit: placed, effect: effectOf(placed) }
  }

  function ranOpaque({ purpose: { line, script }, words, input, directory }: Program): Unplaced[] {
    const isInline = INLINE_CODE.test(line)
    const code = isInline ? `${words.join(' ')}\n${input ?? ''}` : written.get(posix.basename(script ?? ''))
    const rewritten = code && fileRewrittenBy(code)
    if (rewritten) return [edited({ path: resolvePath(directory, rewritten), how: 'changed' })]
    const mayTest = !code || MAY_TEST.test(`${script} ${code}`)
    return [{ type: mayTest ? 'unseen' : 'write', script }]
  }

  function ran(action: ShellAction): Unplaced[] {
    const programs = invocationsOf(action.command, action).map((each) => ({
      ...each,
      purpose: purposeOf(each.words, commands),
    }))
    const matters = ({ purpose }: Program) => purpose.opaque || purpose.jobs.length > 0
    const line: FinishedLine = {
      programs,
      exitCode: action.exitCode,
      summaries: programs.some(matters) ? summaryLinesOf(action.output) : [],
    }
    const testedBy = unnamedTestRunner(line, written)
    if (testedBy) testedBy.purpose = { ...testedBy.purpose, jobs: ['tests'] }

    return programs.flatMap((program): Unplaced[] => {
      const { opaque, language, script } = program.purpose
      const mark = markOf(program, action.output)
      return [
        ...(mark ? [{ type: mark }] : []),
        ...shellEditsOf(program).map(edited),
        ...(opaque ? ranOpaque(program) : []),
        ...(script && !opaque && written.has(posix.basename(script))
          ? [{ type: 'unseen', script } as const]
          : kindsOf(program).map(
              (kind) => ({ type: 'check', check: checkOf(program, kind, line), language }) as const,
            )),
      ]
    })
  }

  return (action) => {
    const entries: Unplaced[] =
      action.type === 'shell' ? ran(action) : [action.type === 'edit' ? edited(action.edit) : { type: 'unseen' }]
    return entries.map((entry) => ({ ...entry, call: action.call }))
  }
}

/** A project's script that no table knows, but whose output counts tests. */
function unnamedTestRunner({ programs, summaries }: FinishedLine, written: Map<string, string>): Program | undefined {
  const candidates = programs.filter((program) => program.purpose.opaque || kindsOf(program).includes('tests'))
  const [only] = candidates
  if (!only || candidates.length > 1 || kindsOf(only).length > 0 || INLINE_CODE.test(only.purpose.line))
    return undefined
  const isOwnScript = written.has(posix.basename(only.purpose.script ?? ''))
  return !isOwnScript && summaries.some(({ row }) => row.says === 'counts') ? only : undefined
}

function markOf({ purpose: { line, jobs }, outputs }: Program, output: string): MarkEntry['type'] | undefined {
  if (jobs.includes('format') || (jobs.includes('lint') && /fix|--write/.test(line))) return 'rearrange'
  if (INSTALLS.test(line)) return 'rearrange'
  if (ASKS_CI.test(line)) return 'unseen'
  if (WRITES_FILES.test(line) || outputs.some(({ path }) => path.includes('$'))) return 'write'

  const git = /^git(?: -[Cc] \S+| --\S+)* (.*)/.exec(line)?.[1] ?? ''
  const type = GIT.find(([start]) => start.test(git))?.[1]
  if (type !== 'commit') return type
  if (git.includes('--no-verify')) return undefined
  // A hook prints before git does, and a commit's own message may say anything.
  const beforeGit =
    output
      .slice(0, 20_000)
      .replace(/^\[\S+ (?:\(root-commit\) )?[\da-f]{7,}\] .*/gm, '')
      .split('diff --git')[0] ?? ''
  return HOOK_OUTPUT.test(beforeGit) || summaryLinesOf(beforeGit).length > 0 ? 'unseen' : 'commit'
}
