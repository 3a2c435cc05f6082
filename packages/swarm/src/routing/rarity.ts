/** A few sessions say nothing about which words are rare, so a small index is treated as one of this size. */
const MIN_SESSIONS = 20
const MIN_PASSAGES = 200
const MIN_RARITY = 0.01

/** Zero, nearly, for a term in half of the sessions: it cannot tell them apart. */
export function sessionRarity(having: number, total: number): number {
  return Math.max(MIN_RARITY, Math.log((Math.max(total, MIN_SESSIONS) - having + 0.5) / (having + 0.5)))
}

export function passageRarity(having: number, total: number): number {
  return Math.log((Math.max(total, MIN_PASSAGES) + 1) / (having + 0.5))
}
