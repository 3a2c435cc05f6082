/** What changed in a workspace. Types only, so client code may import it. */

export interface Hunk {
  oldStart: number
  newStart: number
  /** The function or class that the hunk is in, by git's guess. */
  heading?: string
  /** Each starts with a space, `+` or `-`, and has no line ending. */
  lines: string[]
}

/** Only `text` is for a model. The others are named to it. */
export type FileKind = 'text' | 'binary' | 'large' | 'submodule' | 'lock' | 'generated' | 'secret'

export interface ChangedFile {
  /** From the working directory, with forward slashes. */
  path: string
  /** Where a renamed file was. */
  oldPath?: string
  status: 'added' | 'modified' | 'deleted' | 'renamed'
  kind: FileKind
  added: number
  deleted: number
  hunks: Hunk[]
  /** As git writes them, if they differ. */
  modes?: { before: string; after: string }
}

export interface Changes {
  /** Without git, only files that the file tools wrote are known. */
  source: 'git' | 'file-tools'
  cwd: string
  files: ChangedFile[]
}

/** One line of a hunk. A removed line has the number of the line that now stands in its place. */
export interface DiffLine {
  sign: ' ' | '+' | '-'
  number: number
  text: string
}

/** Some servers give every call the same id, so the id alone names none. */
export interface CallPosition {
  turn: number
  step: number
  callId: string
}
