export * from '@dsh-confer/launcher'
export { Host, type HostOptions } from './host.ts'
export { gitRepository } from '../repository.ts'
