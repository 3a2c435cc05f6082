import type { Cost } from '@dsh-confer/core/wire'

/** Nothing if no token has a price, and a lower bound if only some have. */
export function formatMoney({ tokens, money, unpriced }: Cost, currency: string): string | undefined {
  if (unpriced >= tokens) return undefined
  const digits = money < 1 ? { maximumSignificantDigits: 2 } : { minimumFractionDigits: 2, maximumFractionDigits: 2 }
  return `${unpriced > 0 ? '≥' : ''}${currency}${money.toLocaleString('en', digits)}`
}
