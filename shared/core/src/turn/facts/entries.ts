import { posix } from 'node:path'
import type { CallPosition } from '../changes/types.ts'
import { checkOf, kindsOf, type FinishedLine, type Program } from '../checks/outcome.ts'
import { summaryLinesOf } from '../checks/output.ts'
import { purposeOf } from '../checks/purpose.ts'
import { invocationsOf, resolvePath } from '../checks/shell.ts'
import type { Check, CheckKind, Language, OwnCommand } from '../checks/types.ts'
import { effectOf, type Edit } from '../edits/edit.ts'
import { fileRewrittenBy, shellEditsOf } from '../edits/shell-edits.ts'
import type { Effect } from '../edits/types.ts'
import type { Action, ShellAction } from './actions.ts'
import { Logs } from './logs.ts'
import { markOf, type MarkEntry } from './marks.ts'

export interface CheckEntry {
  type: 'check'
  check: Check
  /** Set for a known tool. A task may do more than its name says. */
  language?: Language
  /** Where it ran. */
  directory?: string
  /** It says nothing of the code as it is: it ran on stashed or undone work, or on a scratch file. */
  aside?: boolean
}

export interface EditEntry {
  type: 'edit'
  edit: Edit
  effect: Effect
}

type Unplaced = CheckEntry | EditEntry | MarkEntry
export type Entry = Unplaced & { call: CallPosition }

export interface Project {
  /** Paths inside it become relative. */
  cwd?: string
  commands?: readonly OwnCommand[]
}

const INLINE_CODE = /^(?:python|node|ruby|perl|php)(?: -\S+)*? (?:-[cepr]|-)(?: |$)|^(?:python|node)$/
const MAY_TEST = /test|assert|pass|subprocess|system\(|spawn|exec|lint/i

/** Reads actions one by one. It remembers the scripts that were written, to know what running one does. */
export function entryReader({ cwd, commands }: Project): (action: Action) => Entry[] {
  const written = new Map<string, string>()
  const logs = new Logs()
  const root = cwd === undefined ? undefined : `${resolvePath('.', cwd).replace(/\/$/, '')}/`

  function inProject(path: string): string {
    const full = resolvePath(root ?? '.', path)
    return root && `${full}/`.startsWith(root) ? full.slice(root.length) : full
  }

  function edited(edit: Edit): EditEntry {
    const placed = { ...edit, path: inProject(edit.path) }
    const text = edit.replacements?.map(({ after }) => after).join('\n') ?? ''
    const name = posix.basename(placed.path)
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
    return [{ type: mayTest ? 'unseen' : 'write', script, isTrial: true }]
  }

  function checked(program: Program, kind: CheckKind, line: FinishedLine): CheckEntry {
    const check = checkOf(program, kind, line)
    logs.note(check, program)
    return { type: 'check', check, language: program.purpose.language, directory: inProject(program.directory) }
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

    const readLog = programs.some(matters) ? [] : logs.read(programs, action.output)
    const entries = programs.flatMap((program): Unplaced[] => {
      const { opaque, script } = program.purpose
      const mark = markOf(program, action.output)
      return [
        ...(mark ? [mark] : []),
        ...shellEditsOf(program).map(edited),
        ...(opaque ? ranOpaque(program) : []),
        ...(script && !opaque && written.has(posix.basename(script))
          ? [{ type: 'unseen', script } as const]
          : kindsOf(program).map((kind) => checked(program, kind, line))),
      ]
    })
    return [...entries, ...readLog]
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
