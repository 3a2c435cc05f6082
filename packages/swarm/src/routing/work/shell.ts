import { posix } from 'node:path'
import { fileRewrittenBy, invocationsOf, shellEditsOf, type Invocation } from '@dsh-confer/core/turn/shell'
import { pathsIn } from '../terms.ts'

/** What follows is the text of a file or a script, and the parser's time grows faster than its input. */
const MAX_CHARACTERS = 8000
const READS = /^(?:cat|head|tail|sed|nl|less|grep|rg|awk|Get-Content|git (?:diff|show|blame)) /
const LOOKS_AROUND = /^(?:cd|ls|pwd|echo|cat|head|tail|sed -n|nl|wc|git status)(?: |$)/

export interface ShellUse {
  /** Its programs with their arguments, without those that only look around. */
  line: string
  changed: string[]
  read: string[]
}

const lineOf = ({ words }: Invocation) => words.join(' ')

/** What a command line appears to do to files. It is a guess from the text, good enough to rank by. */
export function readCommand(command: string, powershell = false): ShellUse {
  const programs = programsOf(command, powershell)
  const edited = programs.flatMap(shellEditsOf).map(({ path }) => path)
  const changed = [...edited, fileRewrittenBy(command) ?? ''].filter((path) => path !== '' && !path.startsWith('/dev/'))
  const read = programs
    .filter((program) => READS.test(lineOf(program)))
    .flatMap(({ words, directory }) =>
      words
        .filter((word) => pathsIn(word)[0] === word)
        .map((path) => (path.startsWith('/') ? path : posix.join(directory, path))),
    )
  const lines = programs
    .filter((program) => !LOOKS_AROUND.test(lineOf(program)))
    .map(({ text }) => text.split('\n', 1)[0])
  return { line: lines.join('; '), changed, read: read.filter((path) => !changed.includes(path)) }
}

function programsOf(command: string, powershell: boolean): Invocation[] {
  try {
    return invocationsOf(command.slice(0, MAX_CHARACTERS), { powershell })
  } catch {
    // Nesting too deep to parse must not keep the rest of a session out of the index.
    return []
  }
}
