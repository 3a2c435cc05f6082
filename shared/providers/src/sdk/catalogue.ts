import type { Api, Model } from '@earendil-works/pi-ai'
import { DEEPSEEK_MODELS } from '@earendil-works/pi-ai/providers/deepseek.models'
import { KIMI_CODING_MODELS } from '@earendil-works/pi-ai/providers/kimi-coding.models'
import { MOONSHOTAI_CN_MODELS } from '@earendil-works/pi-ai/providers/moonshotai-cn.models'
import { OPENAI_MODELS } from '@earendil-works/pi-ai/providers/openai.models'
import { OPENCODE_GO_MODELS } from '@earendil-works/pi-ai/providers/opencode-go.models'
import { QWEN_TOKEN_PLAN_CN_MODELS } from '@earendil-works/pi-ai/providers/qwen-token-plan-cn.models'
import { ZAI_CODING_CN_MODELS } from '@earendil-works/pi-ai/providers/zai-coding-cn.models'
import type { Dialect, Effort, Endpoint } from '../types.ts'

/** The field that says whether to think. */
type Switch = 'reasoning_effort' | 'thinking' | 'enable_thinking' | 'reasoning'

export interface Traits {
  switch: Switch
  /** Empty for a model that does not think. */
  efforts: Effort[]
  /** Whether the server takes an effort by name. If not, it is a budget of tokens where there is a field for one. */
  namesEffort: boolean
  /** Wants `reasoning_content` on every tool turn, even an empty one. */
  wantsReasoningBack: boolean
  needsResponses: boolean
}

const LEVELS = ['off', 'minimal', 'low', 'medium', 'high', 'xhigh', 'max'] as const
const USUAL: Effort[] = ['off', 'on', 'low', 'high', 'max']
const STANDARD: Effort[] = ['off', 'on', 'low', 'medium', 'high']

/** The models are from the catalogue that the host uses too. The rest is for models that it does not list. */
const DIALECTS: Record<Dialect, { switch: Switch; efforts: Effort[]; models?: Record<string, Model<Api>> }> = {
  openai: { switch: 'reasoning_effort', efforts: STANDARD, models: OPENAI_MODELS },
  opencode: { switch: 'reasoning_effort', efforts: STANDARD, models: OPENCODE_GO_MODELS },
  deepseek: { switch: 'thinking', efforts: USUAL, models: DEEPSEEK_MODELS },
  kimi: { switch: 'thinking', efforts: USUAL, models: { ...MOONSHOTAI_CN_MODELS, ...KIMI_CODING_MODELS } },
  zhipu: { switch: 'thinking', efforts: USUAL, models: ZAI_CODING_CN_MODELS },
  bailian: { switch: 'enable_thinking', efforts: USUAL, models: QWEN_TOKEN_PLAN_CN_MODELS },
  siliconflow: { switch: 'enable_thinking', efforts: USUAL },
  openrouter: { switch: 'reasoning', efforts: ['off', 'on', 'low', 'high', 'xhigh'] },
}
const MAKERS = Object.entries({ deepseek: /deepseek/i, kimi: /kimi/i, zhipu: /glm/i, bailian: /qwen/i })

/** OpenAI's models that Chat Completions does not serve, or serves without thinking once there are tools. */
const NEEDS_RESPONSES = /^gpt-(5\.[4-9]|[6-9])|^(gpt-5|o\d).*-(pro|deep-research)\b|codex/i

export function traitsOf(endpoint: Endpoint): Traits {
  const { model, preset, protocol } = endpoint
  const dialect = dialectOf(endpoint)
  const listed = listing(dialect, model) as Model<'openai-completions'> | undefined
  const { thinkingFormat, supportsReasoningEffort, requiresReasoningContentOnAssistantMessages } = listed?.compat ?? {}
  const switchOf: Partial<Record<string, Switch>> = { deepseek: 'thinking', openai: 'reasoning_effort' }
  const field = switchOf[thinkingFormat ?? ''] ?? DIALECTS[dialect].switch
  const namesEffort = supportsReasoningEffort ?? field !== 'enable_thinking'
  // Gemini's and Claude's SDKs know their own models, and take the nearest effort.
  const isLeftToSdk = protocol === 'gemini' || (protocol === 'anthropic' && (isClaude(model) || !listed))
  const hasLevels = namesEffort || field === 'enable_thinking' || protocol === 'anthropic'
  return {
    switch: field,
    efforts: isLeftToSdk ? USUAL : listed ? effortsOf(listed, hasLevels) : DIALECTS[dialect].efforts,
    namesEffort: namesEffort && (protocol === 'openai' || field === 'thinking' || supportsReasoningEffort === true),
    wantsReasoningBack: requiresReasoningContentOnAssistantMessages ?? ['deepseek', 'kimi'].includes(dialect),
    needsResponses:
      dialect === 'opencode'
        ? listing(dialect, model)?.api === 'openai-responses'
        : preset?.responses === true && NEEDS_RESPONSES.test(model),
  }
}

export function isClaude(model: string): boolean {
  return /claude/i.test(model)
}

/** A gateway passes a maker's own fields on. A server that runs the weights, such as Ollama, reads the standard one. */
function dialectOf({ model, preset, address }: Endpoint): Dialect {
  const own = preset?.dialect
  if (own && (own !== 'opencode' || listing(own, model))) return own
  const maker = (MAKERS.find(([, name]) => name.test(model))?.[0] ?? 'openai') as Dialect
  const isGateway = preset !== undefined || (address.startsWith('https:') && !model.includes(':'))
  return isGateway || listing(maker, model) ? maker : 'openai'
}

function listing(dialect: Dialect, model: string): Model<Api> | undefined {
  return Object.values(DIALECTS[dialect].models ?? {}).find(({ id }) => id === model)
}

/** The catalogue marks a missing level with null, and names the two highest only where a model has them. */
function effortsOf({ reasoning, thinkingLevelMap: map = {} }: Model<Api>, hasLevels: boolean): Effort[] {
  const has = (level: (typeof LEVELS)[number]) => (['xhigh', 'max'].includes(level) ? map[level] : map[level] !== null)
  return reasoning ? ['on', ...LEVELS.filter((level) => has(level) && (hasLevels || level === 'off'))] : []
}
