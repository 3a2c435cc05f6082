export function describeRefund(amount) {
  return `We owe you $${Math.abs(amount).toFixed(2)}`
}
