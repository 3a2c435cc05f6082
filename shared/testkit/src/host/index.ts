export * from '@dsh-confer/launcher'
export { Host, type HostOptions } from './host.ts'
