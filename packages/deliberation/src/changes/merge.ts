import type { LineFinding } from './types.ts'

const NEARBY_LINES = 3
/** The share of words that two findings must have in common: on the same line, and on nearby lines. */
const ALIKE = { sameLine: 0.25, nearby: 0.5 }

const segmenter = new Intl.Segmenter(undefined, { granularity: 'word' })

/** One branch's findings and those of the others, the weightiest first. Of two that say the same, one stays. */
export function mergeFindings(ofBranch: LineFinding[], ofOthers: LineFinding[] = []): LineFinding[] {
  // What one reviewer lists apart is different, however many words it shares.
  const repeats = (a: LineFinding, b: LineFinding) =>
    ofBranch.includes(a) === ofBranch.includes(b)
      ? a.path === b.path && a.line === b.line && a.text === b.text
      : areSame(a, b)
  const weight = ({ severity, confidence }: LineFinding) => (severity === 'serious' ? 100 : 0) + confidence
  const kept: LineFinding[] = []
  for (const finding of [...ofOthers, ...ofBranch].toSorted((a, b) => weight(b) - weight(a))) {
    if (!kept.some((other) => repeats(finding, other))) kept.push(finding)
  }
  return kept
}

function areSame(a: LineFinding, b: LineFinding): boolean {
  if (a.path !== b.path || Math.abs(a.line - b.line) > NEARBY_LINES) return false
  const [ours, theirs] = [wordsOf(a), wordsOf(b)]
  const shared = [...ours].filter((word) => theirs.has(word)).length
  return shared / (ours.size + theirs.size - shared) >= (a.line === b.line ? ALIKE.sameLine : ALIKE.nearby)
}

function wordsOf({ text }: LineFinding): Set<string> {
  const words = [...segmenter.segment(text.toLowerCase())].filter(({ isWordLike }) => isWordLike)
  return new Set(words.map(({ segment }) => segment))
}
