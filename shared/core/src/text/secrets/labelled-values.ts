import { looksRandom, maskSpans, standsIn, type Span } from './shapes.ts'

const QUOTE = String.raw`\\{0,3}["'\x60]`
const WORD = 'key|token|secret|pass|pwd|auth|credential|sig(?==)|signature(?==)|密码|密钥|秘钥|令牌|口令'
const TYPE = String.raw`: ?&?(?:str|string)(?= ?=)`
/** `=` and its kin, the end of an XML tag, or the next line of a Kubernetes variable. */
const ASSIGNS = String.raw`(?:${TYPE})?[ \t]{0,40}(?::=|=>|[:=：](?![:=]))[ \t]{0,40}|>|\r?\n[\d: \t]{1,40}value: `
/** An argument, a flag's value, or a sentence. */
const PRECEDES = String.raw`(?:\(|, ?)(?=${QUOTE})| is:? | ?[是为][:：]? ?| {1,3}`
const LABEL = new RegExp(
  String.raw`(?:${WORD})[\w-]{0,24}(?<close>(?:${QUOTE})?\]?)(?:(?<assigns>${ASSIGNS})|${PRECEDES})(?<quote>${QUOTE})?(?=[!-~]{4})`,
  'gi',
)
const NAME = /(?<=([\w.\u4e00-\u9fff-]{1,60}))/y

const GENERATED = /[\w.+/~%-]+(?::[\w-]{30,})?={0,2}/y
const QUOTED = /[!#-&(-[\]-_a-~]{4,200}(?=\\{0,3}["'`])/y
const BARE = /(?:(?![&;,]\w+=|<\/)[!#-&*-Z^_a-z|~]){4,200}(?<![,;.:])(?![\w([])/y

/** Names, in snake case, whose value is a secret even if a person chose it. */
const SECRET_NAME =
  /(?:pass(?:word|wd|phrase)|(?:db|smtp|mail|require)_?pass|pwd|secret|(?:api|access|secret|app)_?key|(?:auth|access|api)_?token|密码|密钥|秘钥|令牌|口令)$/
/** Names whose value is one if it looks generated. */
const KEY_NAME = /(?:key|token|secret)s?(?:_|\d|$)|(?:^pass|auth|authorization|credentials?|sig|signature)$/
const OTHER_NAME =
  /(?:public|pub|cache|sort|primary|foreign|partition|idempotency|page|site)_?(?:key|token)|_(?:ids?|name|hash|sha\d*|path|file|url|type|fingerprint)$/
const VARIABLE = /^[A-Z\d_]*(?:_KEY|TOKEN|_PASS)$|^CONFER_\w*KEY/

const CAPTION = /^[A-Z](?:[a-z]+|[A-Za-z]*-[A-Za-z-]+)[.:?]?$/
const IDENTIFIER = /^_?[a-z][a-z\d]*(?:_|[A-Z])\w*[a-z]$/
const MEMBER = /^[&*@:!]?[a-z_$][\w$]*(?:(?:\??\.|->|::)[a-z_$][\w$]*)+!?$/i

interface Label {
  /** As written. */
  name: string
  /** The sign between name and value, if the text assigns one. */
  assigns?: string
  quoted: boolean
}

/** Hides values that a name gives away. The name alone never decides: `sort_key = "created_at"` is code. */
export function maskLabelledValues(text: string): string {
  const spans: Span[] = []
  let done = 0
  for (const { 0: whole, index, groups = {} } of text.matchAll(LABEL)) {
    if (index < done) continue
    const nameEnd = index + whole.search(/[^\w\u4e00-\u9fff-]|[是为]|$/)
    NAME.lastIndex = nameEnd
    const name = NAME.exec(text)?.[1] ?? ''
    const assigns = groups.assigns ?? (name.startsWith('--') ? '=' : undefined)
    const start = index + whole.length
    const secret = secretAt(text, start, { name, assigns, quoted: groups.quote !== undefined })
    if (secret) spans.push([start, (done = start + secret.length)])
  }
  return maskSpans(text, spans)
}

function secretAt(text: string, start: number, label: Label): string | undefined {
  const read = (sticky: RegExp) => {
    sticky.lastIndex = start
    return sticky.exec(text)?.[0] ?? ''
  }
  const name = label.name.replaceAll(/(?<=[a-z])(?=[A-Z])|[.-]/g, '_').toLowerCase()
  const isVariable = VARIABLE.test(label.name) && !label.quoted && !OTHER_NAME.test(name)
  const isSecret = SECRET_NAME.test(name)
  if (!isSecret && !isVariable && (!KEY_NAME.test(name) || OTHER_NAME.test(name))) return undefined

  const generated = read(GENERATED)
  const value = label.assigns && (isSecret || isVariable) ? read(label.quoted ? QUOTED : BARE) : ''
  if (value.length >= generated.length && isChosen(value, label, text[start + value.length])) return value

  if (generated.length < (isSecret ? 12 : 16) || standsIn(generated)) return undefined
  const isCode = !label.quoted && (text[start + generated.length] === '(' || isMember(generated))
  return !isCode && looksRandom(generated) ? generated : undefined
}

/** Whether a value is a password, and not code or a caption. `next` is the character after it. */
function isChosen(value: string, { name, assigns = '', quoted }: Label, next = '\n'): boolean {
  if (value === '' || standsIn(value)) return false
  const inEnvironment = assigns === '=' && /^[A-Z\d_]+$/.test(name)
  if (inEnvironment && !quoted) return next !== ',' && next !== ')'
  if (value.length < 6) return false
  if (quoted) return !CAPTION.test(value)
  if (isMember(value)) return name.startsWith('CONFER_')
  if (IDENTIFIER.test(value) && !looksRandom(value)) return false
  if (/\d/.test(value) || /\w[!#$%^&*@]+\w/.test(value)) return true
  // A bare word is a literal only as a whole line of YAML or of a properties file.
  return /^[a-z-]{8,}$/.test(value) && /^(?:=|: +)$/.test(assigns) && /[\r\n]/.test(next)
}

/** `config.auth.token`. Keys have dots too, but between long generated parts. */
function isMember(value: string): boolean {
  return MEMBER.test(value) && !value.split('.').some((part) => part.length >= 16 && looksRandom(part))
}
