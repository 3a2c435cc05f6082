import { resolvePath, type Invocation } from '../checks/shell.ts'
import type { Replacement } from './cosmetic.ts'
import type { Edit } from './edit.ts'
import { isOutside, languageOf } from './paths.ts'

const SUBSTITUTION = /^(?:[\d,$]+|\/[^/]*\/)?\s*s([^\w\s])((?:\\.|(?!\1).)*)\1((?:\\.|(?!\1).)*)\1\w*$/s
const INSERTION = /^(?:[\d$]+|\/(?:\\.|[^/])*\/)\s*[ai]\b\\?(.*)$/s
const BACKUP = /[._-](?:backup|bak|orig|original|old|copy|fixed)\.\w+$/
const REWRITES_A_FILE = /^(?=[\s\S]*\.read(?:lines|_text)?\(|[\s\S]*readFileSync)(?=[\s\S]*\.write\w*\()/

/** The edits that a command spells out. A path that only the shell could work out is left to git. */
export function shellEditsOf(program: Invocation): Edit[] {
  const { outputs, directory } = program
  const text = textPrinted(program)
  const redirected = outputs.map(({ path, appends }) => writing(path, appends, text))
  return [...byProgram(program), ...redirected]
    .filter(({ path }) => !/[$*?{`]/.test(path))
    .map((edit) => ({ ...edit, path: resolvePath(directory, edit.path) }))
}

/** The source file that a script reads and writes back, if it names just one. */
export function fileRewrittenBy(code: string): string | undefined {
  if (!REWRITES_A_FILE.test(code)) return undefined
  const named = new Set(code.match(/(?<=["'])[\w./-]+\.\w+(?=["'])/g)?.filter(languageOf))
  return named.size === 1 ? [...named][0] : undefined
}

function byProgram({ words, input }: Invocation): Edit[] {
  const [program = '', ...args] = words[0] === 'sudo' ? words.slice(1) : words
  const operands = args.filter((word) => word !== '' && !word.startsWith('-'))
  const hasFlag = (flag: RegExp) => args.some((word) => flag.test(word))

  if (/^(?:g?sed|perl)$/.test(program) && hasFlag(/^-[a-zA-Z0]{0,3}i|^--in-place/)) {
    const given = args.filter((_, index) => /^-\w*[ef]$/.test(args[index - 1] ?? ''))
    const scripts = given.length > 0 ? given : operands.slice(0, 1)
    const read = scripts.map(replacementOf)
    const replacements = read.every((each) => each !== undefined) ? read : undefined
    return operands.filter((word) => !scripts.includes(word)).map((path) => ({ path, how: 'changed', replacements }))
  }
  if (program === 'tee') return operands.map((path) => writing(path, hasFlag(/^-a|^--append/), input))
  if (/^(?:rm|Remove-Item)$/.test(program)) return operands.map((path) => ({ path, how: 'deleted' }))
  if (/^(?:cp|mv)$/.test(program) && operands.length === 2) {
    const [from = '', to = ''] = operands
    if (!languageOf(to) || (program === 'cp' && BACKUP.test(to))) return []
    return [{ path: to, how: isOutside(from) || from.startsWith(to) || BACKUP.test(from) ? 'restored' : 'written' }]
  }
  if (program === 'git' && /^(?:checkout|restore|rm)$/.test(operands[0] ?? '') && !hasFlag(/^--(?:staged|cached)$/)) {
    const how = operands[0] === 'rm' ? 'deleted' : 'restored'
    return operands.filter((word) => /\.\w+$/.test(word)).map((path) => ({ path, how }))
  }
  if (program === 'patch' || (program === 'git' && operands[0] === 'apply')) {
    return (input?.match(/(?<=^\+\+\+ (?:b\/)?)(?!b\/)\S+/gm) ?? []).map((path) => ({ path, how: 'changed' }))
  }
  if (program === 'apply_patch') {
    const files = (input ?? args.join('\n')).matchAll(/^\*{3} (Add|Update|Delete) File: (.+)/gm)
    return [...files].map(([, verb, path = '']) => ({
      path,
      how: verb === 'Add' ? 'created' : verb === 'Delete' ? 'deleted' : 'changed',
    }))
  }
  return []
}

function writing(path: string, appends: boolean, text: string | undefined): Edit {
  const replacements = text === undefined ? undefined : [{ before: '', after: text }]
  return { path, how: appends ? 'changed' : 'written', replacements }
}

function textPrinted({ words: [program, ...args], input }: Invocation): string | undefined {
  return program === 'echo' ? args.filter((word) => !/^-[en]$/.test(word)).join(' ') : input
}

function replacementOf(script: string): Replacement | undefined {
  const plain = (text: string) => text.replaceAll('\\n', '\n').replace(/^\^|\$$|\\(?=\W)/g, '')
  const [, , before, after] = SUBSTITUTION.exec(script) ?? []
  if (before !== undefined && after !== undefined) return { before: plain(before), after: plain(after) }
  const inserted = INSERTION.exec(script)?.[1]
  return inserted === undefined ? undefined : { before: '', after: plain(inserted) }
}
