const OPTIONS = ['changes', 'fresh', 'follow-up', 'starter'] as const
const LEADING_OPTION = new RegExp(String.raw`^\s*--(${OPTIONS.join('|')})(?=\s|$)`)

export type Option = (typeof OPTIONS)[number]

/** Options come first. Anything else that begins with dashes is part of the question. */
export function parseCommandLine(line: string): { options: Set<Option>; question: string } {
  const options = new Set<Option>()
  let rest = line
  for (let match = LEADING_OPTION.exec(rest); match; match = LEADING_OPTION.exec(rest)) {
    options.add(match[1] as Option)
    rest = rest.slice(match[0].length)
  }
  return { options, question: rest.trim() }
}
