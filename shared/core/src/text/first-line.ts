const LIMIT = 200

/** How Markdown begins, as one line of plain text. A heading counts only if there is nothing else. */
export function firstLine(text: string): string {
  const lines = text.split('\n').filter((line) => /[\p{L}\p{N}]/u.test(line) && !line.startsWith('```'))
  const line = lines.find((candidate) => !/^#+\s/.test(candidate)) ?? lines[0] ?? text
  const plain = line
    .replace(/^\s*(?:#+|[-*>])\s+/, '')
    .replaceAll(/\*\*|`/g, '')
    .trim()
  return plain.length > LIMIT ? `${plain.slice(0, LIMIT).toWellFormed()}…` : plain
}
