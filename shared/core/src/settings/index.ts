export { defineConfig } from './define-config.ts'
export { choice, fieldsOf, labelled, whole } from './fields.ts'
export { unknownKeyWarnings } from './forgive.ts'
export type { Settings } from './settings.ts'
