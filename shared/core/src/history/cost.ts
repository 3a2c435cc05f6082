import type { Cost, Prices, TokensByModel } from './types.ts'

const KINDS = ['input', 'cached', 'output'] as const

/** Adds to `cost`. No price is ever guessed, not even that of cached input from that of input. */
export function addCost(cost: Cost, tokens: TokensByModel, { models }: Prices): Cost {
  for (const [model, counts] of Object.entries(tokens)) {
    for (const [index, kind] of KINDS.entries()) {
      const [count = 0, price] = [counts[index], Object.hasOwn(models, model) ? models[model]?.[kind] : undefined]
      cost.tokens += count
      if (price === undefined) cost.unpriced += count
      else cost.money += (count * price) / 1e6
    }
  }
  return cost
}

export const noCost = (): Cost => ({ tokens: 0, money: 0, unpriced: 0 })
