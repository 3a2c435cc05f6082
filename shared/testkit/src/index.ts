import './vitest/defaults.ts'

export { cpuMsOf } from './cpu.ts'
export { type Catalog, ScriptedAdapter } from './adapter.ts'
export * from './model.ts'
export { type Services, type ServicesOptions, startServices } from './services.ts'
export { removeDir, tempDir, type Turn, until } from '@dsh-confer/launcher'
export { restoredHome } from './vitest/restored-home.ts'
export { gitRepository } from './repository.ts'
