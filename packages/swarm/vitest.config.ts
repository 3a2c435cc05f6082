import { join } from 'node:path'
import { defineConfig } from 'vitest/config'

// Each index worker strips the types of its source with WebAssembly, and V8 can crash when many workers come and go
// with it. With this cache, only the first does.
const NODE_COMPILE_CACHE = join(import.meta.dirname, 'node_modules/.cache/node')

export default defineConfig({ test: { env: { NODE_COMPILE_CACHE } } })
