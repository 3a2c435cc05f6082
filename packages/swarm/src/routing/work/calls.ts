import { maskSecrets } from '@dsh-confer/core/text'
import * as v from 'valibot'
import { identifiersIn } from '../terms.ts'
import type { Passage, ToolUse, WorkOrigin } from '../types.ts'
import { errorsIn } from './errors.ts'
import { readCommand } from './shell.ts'

const LINE_CHARACTERS = 240
const MAX_NAMES_PER_CALL = 30
const WRITES = /^(?:write|edit|create|str_replace|insert)$/
const READS = /^(?:read|read_image|view)$/
const DEFINITION =
  /\b(?:def|class|function|func(?: \([^)\n]{1,80}\))?|fn|interface|struct|enum|type|export const) (\w+)/g

const Text = v.fallback(v.string(), '')
/** The arguments that the host's file, search and shell tools take between them. */
const Arguments = v.pipe(
  v.string(),
  v.parseJson(),
  v.object(
    v.entriesFromList(
      [
        'command',
        'pattern',
        'file_path',
        'path',
        'content',
        'file_text',
        'old_string',
        'new_string',
        'old_str',
        'new_str',
      ],
      Text,
    ),
  ),
)

type Line = Passage<WorkOrigin>

const linesOf = (origin: WorkOrigin, texts: readonly string[]): Line[] => texts.map((text) => ({ origin, text }))
const namesIn = (text: string) => identifiersIn(maskSecrets(text)).slice(0, MAX_NAMES_PER_CALL)
/** To raise or catch an error in code is not to have met it. */
const usedIn = (code: string) => namesIn(code).filter((name) => !/(?:Error|Exception)$/.test(name))
const definedIn = (code: string) => namesIn(Array.from(code.matchAll(DEFINITION), ([, name]) => name).join(' '))

/** What a session did, one masked line for each distinct error, command, path and name in code. */
export function workOf(calls: readonly ToolUse[]): Line[] {
  const distinct = new Map<string, Line>()
  for (const { origin, text } of calls.flatMap(linesOfCall)) {
    const line = text.replaceAll(/\s+/g, ' ').trim().slice(0, LINE_CHARACTERS).toWellFormed()
    // The same error or command comes back with other numbers. Files that differ in a number are different files.
    const key = `${origin} ${origin === 'error' || origin === 'command' ? line.replaceAll(/\b\d+/g, '0') : line}`
    const known = distinct.has(key) || (origin === 'read' && distinct.has(`changed ${line}`))
    if (line !== '' && !known) distinct.set(key, { origin, text: line })
  }
  return [...distinct.values()]
}

function linesOfCall(call: ToolUse): Line[] {
  const parsed = v.safeParse(Arguments, call.arguments)
  const errors = linesOf('error', errorsIn(call.output, call.isError))
  return parsed.success ? [...actionsOf(call, parsed.output), ...errors] : errors
}

function actionsOf({ name, output, isError }: ToolUse, args: v.InferOutput<typeof Arguments>): Line[] {
  const { command, pattern, file_path: filePath, path: otherPath, ...written } = args
  const path = maskSecrets(filePath || otherPath)
  // This one tool reads and writes, and its `command` says which.
  const action = name === 'str_replace_editor' ? command : name

  if (WRITES.test(action)) {
    const code = Object.values(written).join('\n')
    return isError ? [] : [...linesOf('changed', [path, ...definedIn(code)]), ...linesOf('read', usedIn(code))]
  }
  if (READS.test(action)) return isError ? [] : linesOf('read', [path, ...definedIn(output)])
  if (pattern) return linesOf('command', [maskSecrets(`${name} ${pattern}`)])
  if (!command) return []

  const { line, changed, read } = readCommand(maskSecrets(command), name === 'pwsh')
  return [
    ...linesOf('command', [line]),
    ...linesOf('changed', changed.length > 0 ? [...changed, ...definedIn(command)] : []),
    ...linesOf('read', read.length > 0 ? [...read, ...definedIn(output)] : []),
  ]
}
