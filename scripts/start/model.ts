import { homedir } from 'node:os'
import { type HostLine, noWebSearch, type PatchRow, systemEnvironment } from '@dsh-confer/launcher'
import { ScriptedModel, serveModel } from '@dsh-confer/launcher/model'
import { DEMO_MODELS, DEMO_PROVIDER } from '../demo/scene.ts'
import { demoScript, SCENES } from '../demo/script.ts'
import type { ModelChoice } from './options.ts'

/** What the host needs in order to use the chosen model. */
export interface ModelSetup extends AsyncDisposable {
  description: string
  env: NodeJS.ProcessEnv
  /** Applied at each start, over all settings. */
  patch: PatchRow[]
  /** Settings that the user may change. */
  defaults: PatchRow[]
}

interface Route {
  provider: string
  displayName: string
  baseURL: string
  /** The first is the default. */
  models: [ModelRow, ...ModelRow[]]
}

interface ModelRow {
  id: string
  name?: string
  contextWindow?: number
  maxTokens?: number
}

const MAX_OUTPUT_TOKENS = 16_384

function defaultRoute({ provider, ...route }: Route, line: HostLine): PatchRow[] {
  // The oldest forms of the API, which local servers all understand.
  const compat = { supportsDeveloperRole: false, maxTokensField: 'max_tokens' }
  const profile = { ...route, api: 'openai-completions', apiKeyEnv: 'CONFER_API_KEY', compat }
  return [
    { id: 'llm-pi-ai', config: { providers: { [provider]: profile } } },
    { id: 'agent-default-model', config: { provider, model: route.models[0].id } },
    ...noWebSearch(line),
  ]
}

async function demoModel(line: HostLine): Promise<ModelSetup> {
  const server = await serveModel(new ScriptedModel(demoScript))
  const route = { provider: DEMO_PROVIDER, displayName: 'Scripted demo', baseURL: server.url, models: DEMO_MODELS }
  return {
    description:
      'a scripted demo. It is not a language model: its replies are written in advance. The plugins are real.',
    env: { ...systemEnvironment(), HOME: homedir(), CONFER_API_KEY: 'none' },
    patch: defaultRoute(route, line),
    defaults: SCENES.flatMap((scene) => scene.patch ?? []),
    [Symbol.asyncDispose]: () => server.close(),
  }
}

export async function setUpModel(choice: ModelChoice, line: HostLine): Promise<ModelSetup> {
  if (choice.kind === 'demo') return demoModel(line)
  const common = { defaults: [], [Symbol.asyncDispose]: async () => {} }
  if (choice.kind === 'deepseek') {
    return { description: 'DeepSeek, with your DEEPSEEK_API_KEY.', env: process.env, patch: [], ...common }
  }
  const { baseUrl, model, contextWindow } = choice
  const maxTokens = Math.min(MAX_OUTPUT_TOKENS, Math.floor(contextWindow / 4))
  return {
    description: `${model} at ${baseUrl}, with a context of ${contextWindow} tokens.`,
    // The host's adapter insists on a key, even for a server that wants none.
    env: { ...process.env, CONFER_API_KEY: process.env.CONFER_API_KEY || 'none' },
    patch: defaultRoute(
      {
        provider: 'custom',
        displayName: new URL(baseUrl).host,
        baseURL: baseUrl,
        models: [{ id: model, contextWindow, maxTokens }],
      },
      line,
    ),
    ...common,
  }
}
