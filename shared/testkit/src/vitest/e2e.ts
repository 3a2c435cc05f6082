import './defaults.ts'

export type { App } from '../browser/app.ts'
export { Host } from '../host/host.ts'
export type { ModelRequest, Reply, Script } from '@dsh-confer/launcher/model'
export { until } from '@dsh-confer/launcher'
export { useBrowser, useHost } from './fixtures.ts'
export { expectSessionSurvivesRemoval } from './removal.ts'
export { gitRepository } from '../repository.ts'
