export type Protocol = 'openai' | 'anthropic' | 'gemini'
export type AuthMode = 'x-api-key' | 'bearer'

/** What an advisor may ask for. `on` asks for thinking and leaves its strength to the provider. */
export type Thinking = 'off' | 'on' | 'low' | 'high' | 'max'
/** What a model may offer. */
export type Effort = Thinking | 'minimal' | 'medium' | 'xhigh'

/** The part of an advisor's settings that says how to reach its model. A blank string counts as unset. */
export interface ProviderEntry {
  id: string
  /** A host route, a preset, or any label for a custom endpoint. */
  provider: string
  model: string
  baseURL?: string
  protocol?: Protocol
  authMode?: AuthMode
  /** A key written in a config file, or just typed in settings. Saving moves it to `apiKeyRefs`. */
  apiKey?: string
  apiKeyEnv?: string
  /** Keys written in a config file, by provider. Saving moves them to `apiKeyRefs`. */
  apiKeysByProvider?: Record<string, string>
  /** Names in the host's credential store, by provider. Each works for one address only. Not secret. */
  apiKeyRefs?: Record<string, string>
  /** Write-only: forget the key of this provider. */
  clearApiKey?: boolean
  thinking?: 'enabled' | 'disabled'
  reasoningEffort?: Exclude<Thinking, 'on'>
  temperature?: number
  maxTokens?: number
}

/** Whose request options an endpoint takes. */
export type Dialect = 'openai' | 'deepseek' | 'kimi' | 'zhipu' | 'bailian' | 'siliconflow' | 'openrouter' | 'opencode'

export interface Preset {
  id: string
  name: string
  protocol: Protocol
  authMode?: AuthMode
  /** May hold `{WorkspaceId}`, which the user replaces in the advisor's own `baseURL`. */
  baseURL: string
  apiKeyEnv: string
  /** Absent where the model's name decides. */
  dialect?: Dialect
  /** An OpenAI-style model list on the same origin, for an endpoint that has no list of its own. */
  modelsPath?: string
  /** Serves OpenAI's Responses API, the only one on which its newer models both think and call tools. */
  responses?: boolean
  /** A header that must identify the conversation. */
  sessionHeader?: string
}

/** Where and how an entry connects when it does not use a host route. */
export interface Target {
  /** The base URL without a trailing slash. Stored keys are bound to it. */
  address: string
  protocol: Protocol
  authMode: AuthMode
  preset: Preset | undefined
}

/** All that a direct call needs, fixed when the route was made. It holds the key, so it is never stored or logged. */
export interface Endpoint extends Target {
  /** Empty for a server that takes none. */
  key: string
  model: string
}
