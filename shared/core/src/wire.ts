/**
 * What the routes common to every plugin exchange with the browser. Types only, so client code may import it.
 *
 * Every reply is `{ok: true, ...body}` or `{ok: false, error, zh?}`, where `zh` is the error in Chinese. Every route
 * but `boot-token` needs the token, in the header `x-<base>-token`.
 *
 * | Route under `/<base>/` | Request | Reply |
 * |---|---|---|
 * | GET `boot-token` | | `{token}` |
 * | GET, POST `settings` | `SettingsChange` | `SettingsView` |
 * | GET `page-text` | | `PageText` |
 * | GET `host-models` | | `{models: HostModel[]}` |
 * | GET, POST `usage` | `TokenCaps` | `UsageView` |
 * | GET `status` | | `{features: FeatureStatus[]}` |
 */

import type { FORM_TEXT } from './settings/page-text.ts'
import type { Dictionary } from './text/dictionary.ts'
import type { Localized } from './text/localized.ts'

export type { Changes, DiffLine, FileKind } from './turn/changes/types.ts'
export type { Finding, FindingKind, Packet, QuoteOrigin } from './findings/types.ts'
export type { Failure, FailureCause } from './outcome/outcome.ts'
export type * from './history/types.ts'
export type { Run, RunState } from './runs/run.ts'
export type { CheckedDictionary, Dictionary, Placeholder } from './text/dictionary.ts'

export type { Localized }

/** One setting, as the form draws it. */
export type Field = { key: string; label: Localized; help?: Localized; default?: unknown; required?: boolean } & (
  | { kind: 'boolean' }
  | { kind: 'number'; min?: number; max?: number; step?: number }
  /** `model` holds `provider/model`. A `secret` is write-only. */
  | { kind: 'string'; role?: 'model' | 'textarea' | 'secret' }
  | { kind: 'choice'; options: { value: string; label?: Localized }[] }
  | { kind: 'strings' }
  /** A `route` group holds `provider` and `model`. */
  | { kind: 'group'; fields: Field[]; role?: 'route' }
  | { kind: 'list'; fields: Field[] }
)

export type FormText = typeof FORM_TEXT

/** The words of a settings page: the shared form's, and the plugin's own. */
export interface PageText {
  form: Dictionary
  own?: Dictionary
}

export interface SettingsView {
  /** The values in force, without secrets. */
  config: Record<string, unknown>
  fields: Field[]
  revision: number
  writable: boolean
  /** Why not, and what to do instead. */
  whyReadOnly?: Localized
  /** Dotted paths that were set in settings and can be reset. */
  overridden: string[]
  /** Dotted paths of the secrets that have a value. */
  secrets: string[]
  warnings: string[]
  /** The same, in Chinese. */
  warningsZh?: string[]
}

export interface SettingsChange {
  /** Object keys only: a list is written whole. */
  path: string[]
  /** Absent to reset. */
  value?: unknown
  expectedRevision?: number
}

export interface HostModel {
  provider: string
  providerName: string
  model: string
  name: string
}

/** Tokens that all Confer plugins together may spend. `null` is no cap. */
export interface TokenCaps {
  perTurn: number | null
  perDay: number | null
}

export interface UsageTotals {
  calls: number
  /** Input, cached input and output together. */
  tokens: number
  cachedTokens: number
}

export type ScoreName =
  | 'answer-checked'
  | 'answer-corrected'
  | 'answer-faulted'
  | 'answer-unchecked'
  | 'finding'
  | 'finding-quote-found'
  | 'consultation'
  | 'ask'
  | 'ask-answered'

export interface UsageView {
  /** The last 30 UTC days, oldest first and today last, for this plugin and for all of Confer. */
  days: { day: string; own: UsageTotals; all: UsageTotals }[]
  /** This plugin's counts over those days. */
  scores: Partial<Record<ScoreName, number>>
  caps: TokenCaps
  /** A sentence for each cap that is reached. */
  reached: Localized[]
}

export interface FeatureStatus {
  name: Localized
  available: boolean
  /** What was found, or what is off and why. */
  detail: Localized
}

/** A polled view. `value` is left out while `cursor` is the one that the browser sent. */
export interface LiveUpdate<T> {
  cursor: string
  running: boolean
  value?: T
}

export type { Check, CheckKind } from './turn/checks/types.ts'
export type { Weakening } from './turn/edits/types.ts'
export type { Facts } from './turn/facts/types.ts'
