export { readPacket } from './read-packet.ts'
export { checkReceipts, findQuote, type QuoteSource } from './receipts.ts'
