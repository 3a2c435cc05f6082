/** A character of a script that puts spaces between its words. */
const LETTER = String.raw`[[\p{L}\p{M}\p{N}_]--[\p{scx=Han}\p{scx=Hira}\p{scx=Kana}\p{scx=Hang}\p{scx=Thai}]]`
const NUMERAL = '[零一二两三四五六七八九十百千万亿]'

const INSIDE = [
  // The `n` of an escaped line break is no part of the word after it.
  String.raw`(?<=${LETTER})(?<!\\[nrt])(?=${LETTER})`,
  String.raw`(?<=${LETTER})(?=['’]t\b)`,
  String.raw`(?<=\d)(?=\.\d|,\d{3}(?!\d))`,
  String.raw`(?<=\d\.)(?=\d)|(?<=\d,)(?=\d{3}(?!\d))`,
  // After a sign, or the point of `.5`.
  String.raw`(?<=(?:^|[\s\(\[=:,])[\-−.])(?=\d)`,
  `(?<=${NUMERAL})(?=${NUMERAL})`,
]
const SPLITS = new RegExp(INSIDE.join('|'), 'vy')

/** Where `part` stands in `text` without splitting a word or a number. The places do not overlap. */
export function* occurrences(text: string, part: string): Generator<number> {
  if (part === '') return
  for (let at = text.indexOf(part); at !== -1;) {
    const whole = !splits(text, at) && !splits(text, at + part.length)
    if (whole) yield at
    at = text.indexOf(part, at + (whole ? part.length : 1))
  }
}

function splits(text: string, at: number): boolean {
  SPLITS.lastIndex = at
  return SPLITS.test(text)
}
