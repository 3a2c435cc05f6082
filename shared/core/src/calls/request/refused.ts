import type { GenerateOptions, LlmFailure } from '@deepseek-ai/dsh-llm'

/** A part of a request that a call can do without. An effort or a limit is refused for its value. */
export type Optional = 'tools' | 'temperature' | `effort ${string}` | `maxTokens ${number}`

/** These may name a parameter in passing. The status says little: llama.cpp refuses tools with a 500. */
const NOT_ABOUT_THE_REQUEST = new Set(['AUTH', 'QUOTA', 'RATE_LIMIT', 'TRANSPORT', 'TIMEOUT'])
/** A busy server may speak of its "推理服务". The repeat would get through, and the effort be dropped for an hour. */
const UNAVAILABLE = /^(?:[\w ]{1,40}\()?(?:50[34]|529)\b/

const TOOL = String.raw`(?:tools?|tool[ _]?(?:use|call(?:s|ing)?|choice)|function[ _]call(?:s|ing)?)`
const REFUSES_TOOLS = new RegExp(
  [
    String.raw`(?:n[o']t support|that support|cannot use|unsupported (?:param\w*|field)|(?:unrecognized|unknown) [\w ]{1,30})\W{1,4}${TOOL}\b`,
    String.raw`\b${TOOL}\W{1,3}(?:param\w* )?(?:(?:is|are) )?(?:not (?:\w+ )?(?:supported|enabled|allowed)|unsupported|requires --)`,
    // A chat template that fails on the list of tools, in llama.cpp and LM Studio.
    'unable to generate parser for this template|error rendering prompt with jinja',
    String.raw`不支持.{0,8}(?:工具|函数调用|tool|function)`,
  ].join('|'),
  'i',
)
/** Not as a piece of a model's name, such as `phi4-reasoning`. */
const NAMES_EFFORT = /(?<![-/:a-z])(?:reasoning(?!.content)|think|effort|budget.tokens)|思考|推理/i
const LIMIT_TOO_HIGH =
  /max_?(?:completion_?|output_?|new_?)?tokens.{0,80}(?:too (?:large|high)|range|(?:less|smaller) than|at most|exceed|<=|> \d|范围)|range of max_tokens|\d in the completion\)/i

/** Which optional part of `request` the server's error is about, if any. */
export function refusedPart(request: GenerateOptions, { code, status, message }: LlmFailure): Optional | undefined {
  if (NOT_ABOUT_THE_REQUEST.has(code) || UNAVAILABLE.test(String(status ?? message))) return undefined
  const { tools, temperature, reasoningEffort, maxTokens } = request
  if (tools?.length && REFUSES_TOOLS.test(message)) return 'tools'
  if (temperature !== undefined && /temperature/i.test(message)) return 'temperature'
  if (reasoningEffort !== undefined && NAMES_EFFORT.test(message)) return `effort ${reasoningEffort}`
  if (maxTokens !== undefined && LIMIT_TOO_HIGH.test(message)) return `maxTokens ${maxTokens}`
  return undefined
}
