/** A file that was asked for. Lines count from 1, and both ends are included. */
export interface FileReference {
  path: string
  range?: { from: number; to?: number }
}

/** `:12`, `:12-40`, `:12-` and GitHub's `#L12-L40`. */
const RANGE = /(?::L?|#L)(\d{1,9})(?:([-–])L?(\d{1,9})?)?$/
/** The host's grammar, `@path` and `@"a path"`. Chinese puts no space before the sign, nor after the path. */
const MENTION = /(?<![\w.@/`-])@(?:"([^"\n]+)"([:#][\dL–-]+)?|([^\s"`，。？！；：、（）“”]+))/g
const CLOSING_PUNCTUATION = /[.,;:?!)\]'’]{1,8}$/
const CHINESE_AFTER_PATH = /(\.\w{1,10}(?:[:#][\dL–-]+)?)\p{Script=Han}[^./]*$/u

export function parseReference(written: string): FileReference {
  const text = written.trim()
  const match = RANGE.exec(text)
  if (!match) return { path: text }
  const [, from, dash, to] = match
  const last = dash ? to : from
  return { path: text.slice(0, match.index), range: { from: Number(from), to: last ? Number(last) : undefined } }
}

export function nameOf({ path, range }: FileReference): string {
  if (!range) return path
  return range.to === range.from ? `${path}:${range.from}` : `${path}:${range.from}-${range.to ?? ''}`
}

/** What follows each `@` in a question. Some of these are no files: `@Override`, `@types/node`. */
export function mentionsIn(question: string): string[] {
  return Array.from(question.matchAll(MENTION), ([, quoted, range = '', plain = '']) =>
    quoted ? quoted + range : plain.replace(CLOSING_PUNCTUATION, '').replace(CHINESE_AFTER_PATH, '$1'),
  ).filter(Boolean)
}

/** Whether a mention that names nothing was probably meant to name a file. */
export function looksLikeFile({ path, range }: FileReference): boolean {
  return range !== undefined || /^\.{0,2}\/|\.[a-z\d]{1,5}$/i.test(path)
}
