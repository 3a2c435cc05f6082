import { jobOfTask, jobsOfTasks, singleTaskOf } from './tasks.ts'
import { toolOf, type Job } from './tools.ts'
import type { Language, OwnCommand } from './types.ts'
import { scriptOf, unwrap, withPlainProgram } from './wrappers.ts'

/** What one program is run for. */
export interface Purpose {
  /** The command without its wrappers. */
  line: string
  jobs: Job[]
  /** Set for a known tool. A task or a script may do more than its name says. */
  language?: Language
  /** The file that is run, if it is a script. */
  script?: string
  /** Whether it runs something that we know nothing about. */
  opaque: boolean
  /** The files, packages or names that a test run is narrowed to. */
  only: string[]
}

const ASKS_ABOUT_TOOL = / (?:--version|--help|--init|--collect-only|--co|--list(?:Tests|-tests)?|--showConfig)(?= |$)/
/** Programs that cannot run a project's checks. Those that write files are read in `edits/`. */
const PLAIN_PROGRAMS = new RegExp(
  `^(?:${[
    'cd|pushd|popd|pwd|set|unset|export|source|\\.|eval|exit|true|false|:|test|\\[|read|local|sleep|wait|command|type',
    'ls|tree|find|fd|cat|nl|head|tail|less|wc|[ef]?grep|rg|ag|sed|awk|cut|tr|sort|uniq|diff|cmp|jq|yq|xxd|od|column',
    'echo|printf|tee|mkdir|mktemp|touch|chmod|ln|cp|mv|rm|rmdir|(?:apply_)?patch|stat|file|du|df|which|basename|dirname|realpath',
    'date|env|uname|whoami|ps|lsof|kill|pkill|curl|wget|open|git|gh|(?:Get|Set|Select|Out|Write|Where|Tee|Remove)-\\w+',
    'pip3?|venv|ensurepip|apt|apt-get|add-apt-repository|brew|pyenv|nvm|uv (?:pip|sync|add|venv|python)|go (?:mod|get|list|env|doc|version)',
    '(?:npm|pnpm|yarn|bun|cargo|poetry|composer|bundle) (?:i|ci|install|add|remove|update|ls|list|view|why)',
  ].join('|')})(?= |$)`,
)
/** These uses of them can. */
const RUNS_OTHERS =
  /^(?:eval (?!\$\()|(?:source|\.) (?!\S*(?:activate|env|rc\b|profile|nvm|conda))|git (?:bisect run|rebase.* (?:-x|--exec)) )|^find .* -exec (?!(?:[ef]?grep|rg|sed|cat|ls|wc|head|rm|cp|mv|chmod|echo|basename|dirname) )/
const SCRIPT_NAME = /^(?:run[-_]?)?(?:all[-_])?(?:tests?|lint|build|typecheck)(?:\.(?:sh|ps1|py|[cm]?[jt]s))?$/
const NAME_FILTER =
  /^(?:-k|-t|-g|-run|--grep|--filter|--tests|--test-name-pattern|--testNamePattern|-Dtest|-p|--package)$/
const WHOLE_PROJECT = /^(?:run|\d+|(?:\.\/)?(?:\.|\.\.\.|tests?|src|spec)?\/?)$/

export function purposeOf(words: readonly string[], own: readonly OwnCommand[] = []): Purpose {
  // A word stays one word in the line that the tables are matched against.
  return read(words.map((word) => word.slice(0, 200).replace(/\s/g, '\u2423')).join(' '), own)
}

function read(typed: string, own: readonly OwnCommand[]): Purpose {
  const line = withPlainProgram(typed)
  const nothing: Purpose = { line, jobs: [], opaque: false, only: [] }
  const ownJobs = own.filter(({ command }) => startsWith(typed, command)).map(({ kind }) => kind)
  if (ownJobs.length > 0) return { ...nothing, jobs: ownJobs }
  if (ASKS_ABOUT_TOOL.test(line)) return nothing

  const wrapped = unwrap(line)
  if (wrapped) return read(wrapped, own)
  const tool = toolOf(line)
  if (tool) return { ...nothing, jobs: [tool.job], language: tool.language, only: narrowing(tool.rest) }
  if (RUNS_OTHERS.test(line)) return { ...nothing, opaque: true }
  if (PLAIN_PROGRAMS.test(line) && !/^\S*\/test(?: |$)/.test(typed)) return nothing

  const jobs = jobsOfTasks(line)
  if (jobs) {
    const only = narrowing(line, { filtersOnly: true })
    return { ...nothing, jobs: jobs.filter((job) => job !== undefined), opaque: jobs.includes(undefined), only }
  }

  const task = singleTaskOf(line)
  const started = task ?? scriptOf(line)
  const inner = started === undefined ? undefined : read(started, own)
  if (inner?.language || (inner && task === undefined && inner.jobs.length > 0)) return inner

  const [name = '', ...rest] = (started ?? typed).split(' ')
  const isScript = task === undefined || /\.[cm]?[jt]sx?$/.test(name)
  const file = withPlainProgram(name)
  const job = !isScript || SCRIPT_NAME.test(file) ? jobOfTask(isScript ? file : name) : undefined
  return {
    line,
    jobs: job ? [job] : [],
    script: isScript ? name : undefined,
    opaque: !job,
    only: narrowing(rest.join(' ')),
  }
}

function startsWith(line: string, command: string): boolean {
  const plain = (text: string) => `${text.trim().replace(/^\.\//, '').replace(/\s+/g, ' ')} `
  return plain(line).startsWith(plain(command))
}

function narrowing(args: string, { filtersOnly = false } = {}): string[] {
  const words = args.split(' ').flatMap((word) => (word.startsWith('-') ? word.split('=') : [word]))
  const narrows = (word: string, before = '') => {
    if (NAME_FILTER.test(before)) return !word.startsWith('no:')
    if (filtersOnly || word.startsWith('-') || WHOLE_PROJECT.test(word)) return false
    // After an option, a bare word may be its value.
    return !/^-+\w/.test(before) || (/[/.]/.test(word) && !/config|report|cov|output|import|require|^-c$/.test(before))
  }
  return words.filter((word, index) => narrows(word, words[index - 1])).map((word) => word.replaceAll('\u2423', ' '))
}
