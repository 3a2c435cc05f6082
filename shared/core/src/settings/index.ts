export { defineConfig } from './define-config.ts'
export { fieldsOf, labelled } from './fields.ts'
export { unknownKeyWarnings } from './forgive.ts'
export type { Settings } from './settings.ts'
