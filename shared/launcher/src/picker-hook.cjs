// The DSH 0.2.1 executable keeps one module where its workspace controller cannot find it, so the Web app has no
// workspaces. Loaded with `--require`, this points the controller at the executable's own copy.
const { registerHooks } = require('node:module')

const MODULE = '@deepseek-ai/dsh-host-directory-picker'
const STRANDED_IMPORTER = '/dsh-api-workspace-controller/'

// The agent's own commands must not load this file.
process.env.NODE_OPTIONS = process.env.NODE_OPTIONS.replace(/--require "[^"]*picker-hook\.cjs" ?/, '')

function resolve(specifier, context, nextResolve) {
  if (specifier !== MODULE || !context.parentURL?.includes(STRANDED_IMPORTER)) return nextResolve(specifier, context)
  try {
    return nextResolve(specifier, context)
  } catch {
    const holder = nextResolve(`${MODULE}-browse`, context)
    return nextResolve(specifier, { ...context, parentURL: holder.url })
  }
}

// The latest hook runs first, and the executable registers its own while it starts.
setImmediate(() => registerHooks({ resolve }))
