/** What the Second opinions page exchanges with the server. Types only. */

import type { Localized } from '../text/localized.ts'

export type Rating = 'useful' | 'wrong'
/** By the id of an item. */
export type Ratings = Record<string, Rating>
export type RunOutcome = 'raised' | 'clear' | 'unchecked' | 'stopped'

/** Input, cached input and output, by `provider/model`. */
export type TokensByModel = Record<string, [number, number, number]>

export interface HistoryFilter {
  plugin?: string
  workspace?: string
  outcome?: RunOutcome
}

/** Something that a run raised. Its id is `claim-<kind>`, `advice`, or `warning-N` or `finding-N` by its place in the report. */
export interface Item {
  id: string
  text: string
  verdict?: 'contradicted' | 'stale' | 'unsupported'
}

/** `money` covers only the tokens that have a price, and `unpriced` counts the rest. */
export interface Cost {
  tokens: number
  money: number
  unpriced: number
}

export interface HistoryEntry extends Cost {
  runId: string
  plugin: string
  sessionId: string
  workspace: string
  at: number
  ms: number
  outcome: RunOutcome
  models: string[]
  ratings: Ratings
  isPrivate?: boolean
  /** Absent if its session is private, or its plugin is not in this profile or no longer has it. */
  details?: { running: boolean; subject?: string; items: Item[]; failure?: Localized }
}

export interface HistoryPage {
  entries: (HistoryEntry & { sessionTitle?: string })[]
  /** For `before`, if there are more. */
  next?: string
}

export interface Score extends Cost {
  name: string
  runs: number
  raised: number
  useful: number
  wrong: number
  unchecked: number
  medianMs: number
}

/** For a million tokens. */
export interface Price {
  input?: number
  cached?: number
  output?: number
}

export interface Prices {
  currency: string
  models: Record<string, Price>
}

export interface Scorecard {
  byPlugin: Score[]
  byModel: Score[]
  /** The last 30 UTC days, oldest first. */
  days: { day: string; runs: number; raised: number }[]
  plugins: string[]
  workspaces: string[]
  prices: Prices
  /** Characters that each loaded plugin's tools add to every request. */
  toolChars: Record<string, number>
  problems: { plugin: string; name: Localized; detail: Localized }[]
}
