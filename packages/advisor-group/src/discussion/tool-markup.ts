import * as v from 'valibot'

export interface WrittenCall {
  name: string
  arguments: Record<string, unknown>
}

const PREFIX = String.raw`(?:[｜|]{1,2}(?:DSML[｜|]{1,2})? ?)?`
const OUTER = `${PREFIX}(?:tool|function)_calls?>`
/** A call goes on with a tag, JSON, or a name and a tag. A sentence that only names the tag does not. */
const CALL_FOLLOWS = String.raw`(?=\s*(?:[<{[]|[\w-]+\s*<|$))`
const special = (edge: string) => `<[｜|]tool[▁_]calls[▁_](?:section_)?${edge}[｜|]>`
/** Code comes first among the choices, so that markup in it is passed over. Either may be unclosed. */
const QUOTED_OR_MARKUP = new RegExp(
  [
    String.raw`(?<fence>\x60{3,}|~{3,})[\s\S]*?(?:\k<fence>|$)`,
    String.raw`\x60[^\x60\n]{1,500}\x60`,
    String.raw`<(?<tag>${OUTER})${CALL_FOLLOWS}(?<body>[\s\S]*?)(?:</\k<tag>|$)`,
    String.raw`${special('begin')}(?<tokens>[\s\S]*?)(?:${special('end')}|$)`,
  ].join('|'),
  'g',
)
const element = (tag: string) =>
  new RegExp(String.raw`<${PREFIX}${tag} name="([^"<>]{1,100})"([^<>]{0,100})>([\s\S]*?)(</${PREFIX}${tag}>|$)`, 'g')
const INVOKE = element('invoke')
const PARAMETER = element('parameter')
const JsonCall = v.pipe(v.string(), v.parseJson(), v.object({ name: v.string(), arguments: v.looseObject({}) }))

/** Separates a reply's prose from tool calls that the model wrote out as text, and reads those that it can. */
export function splitToolMarkup(reply: string): { text: string; calls: WrittenCall[] } {
  if (!/[_▁]call/.test(reply)) return { text: reply, calls: [] }
  const calls: WrittenCall[] = []
  const text = reply.replace(QUOTED_OR_MARKUP, (match, _fence, _tag, body?: string, tokens?: string) => {
    if (body !== undefined) calls.push(...callsIn(body))
    return (body ?? tokens) === undefined ? match : ''
  })
  return { text, calls }
}

function callsIn(body: string): WrittenCall[] {
  const json = v.safeParse(JsonCall, body)
  if (json.success) return [json.output]
  return [...body.matchAll(INVOKE)].flatMap(([, name = '', , inner = '', closing]) => {
    const parameters = [...inner.matchAll(PARAMETER)]
    if (!closing || parameters.some((parameter) => !parameter[4])) return []
    const entries = parameters.map(([, key, attributes = '', value = '']) => [key, valueOf(value, attributes)])
    return [{ name, arguments: Object.fromEntries(entries) }]
  })
}

function valueOf(written: string, attributes: string): unknown {
  if (attributes.includes('string="true"')) return written
  try {
    return JSON.parse(written)
  } catch {
    return written.trim()
  }
}
