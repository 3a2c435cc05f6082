const NAME = '(?:think(?:ing)?|thought|(?:seed|mm):think)'
/** After the usual tags come those of Mistral, Kimi, Gemma and gpt-oss. */
const OPENS = String.raw`<${NAME}>|\[THINK\]|◁think▷|<\|channel>thought|(?:<\|start\|>assistant)?<\|channel\|>analysis<\|message\|>`
const CLOSES = String.raw`</${NAME}>|\[/THINK\]|◁/think▷|<channel\|>|(?:<\|end\|>)?(?:<\|start\|>assistant)?<\|channel\|>final<\|message\|>`
const ANY_TAG = new RegExp(`${OPENS}|${CLOSES}`, 'i')

/** Where a tag is only shown. These come first among the choices, so that tags in them are passed over. */
const SHOWN = [
  String.raw`^ *(?<fence>\x60{3,}|~{3,})[^\n\x60]*\n(?:(?! *\k<fence>).*\r?\n)* *\k<fence> *$`,
  String.raw`\x60[^\x60\n]{1,200}\x60`,
  String.raw`(?<mark>["'*])</?${NAME}>\k<mark>`,
  // A string in JSON.
  String.raw`[:,[]\s{0,20}"(?:[^"\\\n]|\\.)*"(?=\s{0,20}[,}\]])`,
  // Code without backticks: indented, or the start of a string or a pattern.
  String.raw`(?<=\n\n) {4,}</?${NAME}>`,
  String.raw`["'/^]<${NAME}>(?:[^<\n]{0,80}</${NAME}>)?`,
]
/** A pair of tags after a colon, or within a sentence. */
const LIKELY_SHOWN = [
  String.raw`[:：]\s{0,20}<${NAME}>[^<]*</${NAME}>`,
  String.raw`[\p{L}\p{N},，] ?<${NAME}>[^<\n]{0,80}</${NAME}>`,
]
const tagsOutside = (shown: string[]) =>
  new RegExp([...shown, `(?<opens>${OPENS})`, `(?<closes>${CLOSES})`].join('|'), 'gimu')
const TAGS = { answer: tagsOutside([...SHOWN, ...LIKELY_SHOWN]), thinking: tagsOutside(SHOWN) }

const SENTENCE_LEADS_IN = /(?:[^\s.!?。！？"')}\]] |\p{Script=Han}|[，、(（“‘「]|\\n)$/u
const SENTENCE_GOES_ON =
  /^(?:[,.;:)](?!\w)|[，。、）”’」]| (?:is|are|and|or|tags?|tokens?|blocks?|marks|opens|closes|starts|ends|means)\b| ?(?:标签|标记|[和与] ?<|之[前后间]))/

export interface SplitText {
  thinking: string
  answer: string
  /** The thinking had only its closing tag, because the chat template had opened it. */
  openedInPrompt: boolean
}

/**
 * Parts a model's text into its answer and the thinking that a server left in it. The thinking may lack either tag.
 * A tag in code, in JSON or as a word of a sentence is part of the text. Where a tag could be either, `inDoubt` says
 * what the text before it is.
 */
export function splitThinking(text: string, inDoubt: keyof typeof TAGS = 'answer'): SplitText {
  if (!ANY_TAG.test(text)) return { thinking: '', answer: text, openedInPrompt: false }

  const thoughts: string[] = []
  let said: string[] = []
  let isOpen = false
  let openedInPrompt = false
  let from = 0
  for (const { 0: tag, index, groups: { opens, closes } = {} } of text.matchAll(TAGS[inDoubt])) {
    if (!closes && (!opens || isOpen)) continue
    const end = index + tag.length
    const before = text.slice(Math.max(0, index - 4), index)
    const after = text.slice(end, end + 12)
    const isExpected = isOpen || (inDoubt === 'thinking' && closes !== undefined)
    if (isWordOfSentence(before, after, isExpected)) continue

    const piece = text.slice(from, index)
    if (opens) said.push(piece)
    else if (isOpen) thoughts.push(piece)
    else {
      openedInPrompt ||= from === 0 && piece.trim() !== ''
      thoughts.push(...said, piece)
      said = []
    }
    isOpen = opens !== undefined
    from = end
  }
  if (from === 0) return { thinking: '', answer: text, openedInPrompt }
  ;(isOpen ? thoughts : said).push(text.slice(from))
  return { thinking: thoughts.join('\n').trim(), answer: said.join('').trim(), openedInPrompt }
}

function isWordOfSentence(before: string, after: string, isExpected: boolean): boolean {
  if (SENTENCE_GOES_ON.test(after)) return true
  if (isExpected || !SENTENCE_LEADS_IN.test(before)) return false
  // Thinking can stop without a full stop. Then a blank line or JSON gives the end away, or a tag set close at the end.
  return after.trim() === '' ? before.endsWith(' ') : !/^(?:\r?\n\r?\n|\s*\{)/.test(after)
}
