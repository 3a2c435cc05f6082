export { inTransaction, openDatabase, type Database } from './database.ts'
export type { Store, StoreLayout } from './store.ts'
