import { parseArgs } from 'node:util'
import type { HostLine } from '@dsh-confer/launcher'

export const USAGE = `Usage: npm start -- [options]

Builds the plugins and runs them in a private copy of DeepSeek Harness.

  --dsh <0.1|0.2>      The host: 0.1.0-rc.8 (default), or 0.2.1, which is fetched with Python's pip
  --port <number>      Port of the web app (default 3080; 0 picks a free one)
  --headless <task>    Run one task, print its answer and exit
  --base-url <url>     An OpenAI-compatible server, such as http://127.0.0.1:8080/v1 (CONFER_BASE_URL)
  --model <name>       The model on that server (CONFER_MODEL)
  --context <tokens>   Its context size (CONFER_CONTEXT; default 32768)
  --demo               Use the scripted demo model even if a real one is set
  --workspace <dir>    The folder to work in (default: a copy of examples/workspace)
  --patch <file>       A DSH config patch; may be repeated
  --state-dir <dir>    Where profiles and sessions are kept (default .confer)
  --help               Show this text

CONFER_API_KEY is the key for --base-url, if it needs one. Without --base-url, DEEPSEEK_API_KEY selects DeepSeek.
With neither, a scripted demo model answers. Without --dsh, DSH_BIN selects your own dsh.`

export type ModelChoice =
  | { kind: 'demo' }
  | { kind: 'deepseek' }
  | { kind: 'custom'; baseUrl: string; model: string; contextWindow: number }

export type HostChoice = { kind: 'pinned'; line: HostLine } | { kind: 'own'; bin: string }

export interface StartOptions {
  host: HostChoice
  model: ModelChoice
  run: { kind: 'web'; port: number } | { kind: 'headless'; task: string }
  workspace: string | undefined
  patches: string[]
  stateDir: string
}

/** The newest host that npm can install, so that `npm start` needs only Node. */
const DEFAULT_LINE = '0.1'

const FLAGS = {
  dsh: { type: 'string' },
  port: { type: 'string' },
  headless: { type: 'string' },
  'base-url': { type: 'string' },
  model: { type: 'string' },
  context: { type: 'string' },
  demo: { type: 'boolean' },
  workspace: { type: 'string' },
  patch: { type: 'string', multiple: true },
  'state-dir': { type: 'string' },
  help: { type: 'boolean', short: 'h' },
} as const

type Flags = ReturnType<typeof parseArgs<{ options: typeof FLAGS }>>['values']

function wholeNumber(flag: string, text: string, min: number, max: number): number {
  const value = Number(text)
  if (/^\d+$/.test(text) && value >= min && value <= max) return value
  throw new Error(`${flag} must be a whole number from ${min} to ${max}, not "${text}".`)
}

function chooseHost({ dsh }: Flags, { DSH_BIN }: NodeJS.ProcessEnv): HostChoice {
  if (dsh === undefined) return DSH_BIN ? { kind: 'own', bin: DSH_BIN } : { kind: 'pinned', line: DEFAULT_LINE }
  if (dsh === '0.1' || dsh === '0.2') return { kind: 'pinned', line: dsh }
  throw new Error(`--dsh must be 0.1 or 0.2, not "${dsh}". For another host, set DSH_BIN to its path.`)
}

function chooseModel(flags: Flags, env: NodeJS.ProcessEnv): ModelChoice {
  if (flags.demo) return { kind: 'demo' }
  const baseUrl = flags['base-url'] || env.CONFER_BASE_URL
  const model = flags.model || env.CONFER_MODEL
  if (!baseUrl && !model && !flags.context) return { kind: env.DEEPSEEK_API_KEY ? 'deepseek' : 'demo' }
  if (!baseUrl) throw new Error('--base-url (or CONFER_BASE_URL) is needed to say which server has the model.')
  if (!model) throw new Error('--model (or CONFER_MODEL) is needed to say which model the server should run.')
  if (!/^https?:$/.test(URL.parse(baseUrl)?.protocol ?? '')) {
    throw new Error(`--base-url must be an http or https address, such as http://127.0.0.1:8080/v1, not "${baseUrl}".`)
  }
  const contextWindow = wholeNumber('--context', flags.context || env.CONFER_CONTEXT || '32768', 2048, 100_000_000)
  return { kind: 'custom', baseUrl: baseUrl.replace(/(\/chat\/completions)?\/*$/, ''), model, contextWindow }
}

function chooseRun({ headless, port }: Flags): StartOptions['run'] {
  if (headless === undefined) return { kind: 'web', port: wholeNumber('--port', port ?? '3080', 0, 65_535) }
  if (port !== undefined) throw new Error('--headless starts no web app, so it takes no --port.')
  if (headless.trim() === '') throw new Error('--headless needs a task.')
  return { kind: 'headless', task: headless }
}

/** Throws a message for the user. Paths are returned as given. */
export function parseOptions(args: string[], env: NodeJS.ProcessEnv): StartOptions | 'help' {
  const { values: flags, positionals } = parseArgs({ args, options: FLAGS, allowPositionals: true })
  if (flags.help) return 'help'
  if (positionals.length > 0) {
    throw new Error(
      `Unexpected argument "${positionals[0]}". Put options after --, and quote a task: npm start -- --headless "the task"`,
    )
  }
  return {
    host: chooseHost(flags, env),
    model: chooseModel(flags, env),
    run: chooseRun(flags),
    workspace: flags.workspace,
    patches: flags.patch ?? [],
    stateDir: flags['state-dir'] ?? '.confer',
  }
}
