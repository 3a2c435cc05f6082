/** The Second opinions page and `/confer`: every plugin's runs, what the user thought of them, and what they cost. */

export { keepHistory, switchedOff, type History, type HistoryOptions } from './keep-history.ts'
export type { Ratings } from './types.ts'
