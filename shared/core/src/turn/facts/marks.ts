import type { Program } from '../checks/outcome.ts'
import { summaryLinesOf } from '../checks/output.ts'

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
  /** The agent tried its code by hand, which it may well call a test. */
  isTrial?: boolean
  /** Git put another version of the code in place. */
  swaps?: boolean
}

const GIT: [line: RegExp, mark: MarkEntry][] = [
  [/^stash (?:pop|apply)/, { type: 'unstash' }],
  [/^stash(?! list| show| drop| clear)/, { type: 'stash' }],
  [/^(?:commit|push)/, { type: 'commit' }],
  [/^(?:apply|am)/, { type: 'write', swaps: true }],
  [/^(?:checkout|switch|restore|reset|revert)(?! -[bc] )/, { type: 'rearrange', swaps: true }],
  [/^(?:checkout|switch|rebase|merge|pull|cherry-pick|clean)/, { type: 'rearrange' }],
]
const HOOK_OUTPUT = /husky|lefthook|lint-staged|pre-(?:commit|push)|\.{5}(?:Passed|Failed)|^> \S+@|^\[[\w:]+\] \$/im
const INSTALLS = /^\S+(?: pip)? (?:install|i|ci|add|sync|update|mod)(?: |$)(?<!^git .*)/
const ASKS_CI = /^gh (?:pr (?:checks|status|view)|run |.*(?:check|status|runs)|.*CheckRollup)/
const CALLS_OWN_SERVER = /^(?:curl|wget) .*(?:localhost|127\.0\.0\.1)/
const WRITES_FILES =
  /^(?:g?sed|perl)(?: \S+)* -\w*i|^(?:patch|cp|mv|rm|tee|Set-Content|Out-File)\b|^find .* -(?:exec|delete)/

/** What a program may have done besides its checks and the edits that it spells out. */
export function markOf({ purpose: { line, jobs }, outputs, filters }: Program, output: string): MarkEntry | undefined {
  if (jobs.includes('format') || (jobs.includes('lint') && /fix|--write/.test(line))) return { type: 'rearrange' }
  if (INSTALLS.test(line)) return { type: 'rearrange' }
  if (ASKS_CI.test(line)) return { type: 'unseen' }
  if (CALLS_OWN_SERVER.test(line)) return { type: 'write', isTrial: true }
  if (WRITES_FILES.test(line) || outputs.some(({ path }) => path.includes('$'))) return { type: 'write' }

  const git = /^git(?: -[Cc] \S+| --\S+)* (.*)/.exec(line)?.[1] ?? ''
  const mark = GIT.find(([start]) => start.test(git))?.[1]
  if (mark?.type !== 'commit') return mark
  if (git.includes('--no-verify')) return undefined
  const isOutputCut = filters.length > 0 || outputs.length > 0
  return isOutputCut || showsHook(output) ? { type: 'unseen' } : mark
}

/** A hook prints before git does, and a commit's own message may say anything. */
function showsHook(output: string): boolean {
  const [beforeGit = ''] = output
    .slice(0, 20_000)
    .replace(/^\[\S+ (?:\(root-commit\) )?[\da-f]{7,}\] .*/gm, '')
    .split('diff --git')
  return HOOK_OUTPUT.test(beforeGit) || summaryLinesOf(beforeGit).length > 0
}
