import z from '@deepseek-ai/schemastery'

const accepted = z.any().hidden()

/** Keys in rows written for dsh-advisor-group. It ignored the last two as well, and @dsh-confer/swarm reads the first. */
export const EARLIER_KEYS = { row: { swarm: accepted }, discussion: { parallel: accepted, stopOnConsensus: accepted } }
