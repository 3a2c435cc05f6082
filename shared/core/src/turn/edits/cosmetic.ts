import type { Language } from '../checks/types.ts'

/** A piece of a file, before and after an edit. */
export interface Replacement {
  before: string
  after: string
}

const STRING = String.raw`"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'`
/** Each matches a string, which it captures, or a comment. A piece of a file may begin or end inside a comment. */
const SLASH_COMMENTS = new RegExp(
  String.raw`(${STRING}|\x60[^\x60]*\x60)|(?<![:\\])//.*|\{?/\*[\s\S]*?(?:\*/\}?|(?![\s\S]))|^[ \t]*\*(?:/|[ \t].*|$)`,
  'gm',
)
const HASH_COMMENTS = new RegExp(
  String.raw`^[ \t]*r?(?:"""[\s\S]*?"""|'''[\s\S]*?''')|("""[\s\S]*?"""|${STRING})|#.*`,
  'gm',
)
const TOKEN = new RegExp(String.raw`${STRING}|[\w$]+|[^\s;]`, 'g')
const IMPORT = /^(?:import|from|use|using|#include)\b.*[^({,\s]$|^\t"[\w./-]+"$/gm
const PYTHON_KEYWORD =
  /\b(?:and|as|assert|async|await|class|def|del|elif|else|except|for|from|if|import|in|is|lambda|not|or|raise|return|while|with|yield)\b/g

/** Whether an edit touches only comments, docstrings, layout or the order of imports. */
export function isCosmetic({ before, after }: Replacement, language: Language): boolean {
  const comments = language === 'python' || language === 'ruby' ? HASH_COMMENTS : SLASH_COMMENTS
  const [old, current] = [before.replace(comments, '$1'), after.replace(comments, '$1')]
  if (tokensOf(old) === tokensOf(current)) return language !== 'python' || !movesBlocks(old, current)
  return language === 'python' ? isInsideDocstring(old, current) : isSentence(old) && isSentence(current)
}

/** A piece from the middle of a comment shows no marker, but no code reads as English. */
function isSentence(piece: string): boolean {
  return !/[=(){}[\];<>"|&+]/.test(piece) && /[a-z] (?:the|an|that|which|its) [a-z]+ [a-z]/i.test(piece)
}

function tokensOf(code: string): string {
  const imports = (code.match(IMPORT) ?? []).map((line) => plainTokens(line).toSorted().join(' ')).toSorted()
  return [...imports, ...plainTokens(code.replace(IMPORT, ''))].join(' ').replace(/, (?=[)\]}])/g, '')
}

function plainTokens(code: string): string[] {
  return (code.match(TOKEN) ?? []).map((token) => token.replace(/^'(.*)'$/, '"$1"'))
}

/** In Python, the indentation of a statement is its meaning. */
function movesBlocks(old: string, current: string): boolean {
  const indents = (code: string) =>
    code
      .replace(/([,([{\\])\s*\n\s*|\n\s*(?=[)\]}]|(?:and|or)\b)/g, '$1')
      .match(/^[ \t]*(?=\S)/gm)
      ?.join('|')
  return indents(old) !== indents(current)
}

/** The piece shows no quotes around it, but what changed in it is sentences or examples, which no code looks like. */
function isInsideDocstring(old: string, current: string): boolean {
  const [before, after] = [old, current].map((code) => code.split('\n').map((line) => line.trim())) as [
    string[],
    string[],
  ]
  const [inBefore, inAfter] = [new Set(before), new Set(after)]
  const changed = [...before.filter((line) => !inAfter.has(line)), ...after.filter((line) => !inBefore.has(line))]
  const isProse = (line: string) =>
    /^(?:>>>|\.\. |:\w+.*:)/.test(line) ||
    /[a-z]{2,} [a-z]+ [a-z]{2,}/i.test(line.replace(new RegExp(STRING, 'g'), '=').replace(PYTHON_KEYWORD, '='))
  const isStatement = (line: string) =>
    /^(?:def|class|return|raise|import|if|elif|for)\b.*[:)\w]$|^[\w.]+(?: [-+]?= |\()/.test(line)
  return changed.some(isProse) && changed.every((line) => isProse(line) || !isStatement(line))
}
