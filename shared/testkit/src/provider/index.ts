/** A loopback provider that replies byte for byte, for what a scripted model is too tidy to do. */

export * from './events.ts'
export * from './server.ts'
