/** What a reviewing model hands back. Types only, so client code may import it. */

export type FindingKind = 'possible_error' | 'unknown' | 'assumption' | 'suggestion' | 'observation' | 'conclusion'
export type Certainty = 'certain' | 'likely' | 'uncertain'

export interface Evidence {
  quote: string
  /** Where the author says that the quote is from. */
  source?: string
}

/** A finding as its author wrote it. */
export interface Claim {
  kind: FindingKind
  certainty: Certainty
  content: string
  evidence?: Evidence
}

/** Where a quote was found. `step` is `turn.step`, and unknown for a result in inherited history. */
export type QuoteOrigin =
  | { from: 'user' }
  | { from: 'tool-result'; tool: string; step?: string }
  /** What the agent wrote or ran. It shows what was done, and not what is true. */
  | { from: 'tool-call'; tool: string; step?: string }
  | { from: 'own-tool-result'; tool: string }

/** A claim whose quote has been looked for. A found quote does not make the claim true. */
export interface Finding extends Claim {
  /** A quote that is `tooShort` was not looked for, since finding it would show nothing. */
  evidence?: Evidence & { found: boolean; foundIn?: QuoteOrigin; tooShort?: true }
  /** It has no quote that was found. */
  unverified?: true
  /** Its author called it certain. */
  lowered?: true
}

export type Packet<Item = Finding> =
  | { role: string; status: 'update'; items: Item[] }
  | { role: string; status: 'no_update'; items?: undefined }
