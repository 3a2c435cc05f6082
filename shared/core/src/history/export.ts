import type { Context } from '@deepseek-ai/cordis'
import { stringify } from 'csv-stringify/sync'
import { clip, maskSecrets } from '../text/index.ts'
import { peersOf } from './peers.ts'
import type { HistoryEntry, Rating } from './types.ts'

/** Excel spills a longer cell into the rows below. It leaves room for an apostrophe. */
const CELL_LIMIT = 32_766
const FORMULA = /^\s*[=+\-@＝＋－＠]|^[\t\r]/
const CONSTANT = /^\s*(?:true|false|#[a-z/0]+[!?]?)\s*$/i
const DATE_WORDS = /(?<![a-z])(?:(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}|[ap]m)(?![a-z])/gi
const NO_PART_OF_NUMBER = /[^\d\s\p{Sc}.,:/%()e+年月日时分秒-]/iu

/** Whether a spreadsheet would run it as a formula, or turn it into a number, a date or another value. */
function isMisread(text: string): boolean {
  const isNumber = /\d/.test(text) && !NO_PART_OF_NUMBER.test(text.replace(DATE_WORDS, ''))
  return isNumber || FORMULA.test(text) || CONSTANT.test(text)
}

function cellOf(text: string): string {
  const cell = clip(maskSecrets(text), CELL_LIMIT)
  return isMisread(cell) ? `'${cell}` : cell
}

function recordOf({ at, details, ratings, money, tokens, unpriced, ...entry }: HistoryEntry) {
  const { runId, plugin, sessionId, workspace, outcome, ms, models } = entry
  const items = details?.items.map(({ id, text, verdict }) => ({ text, verdict, rating: ratings[id] ?? null })) ?? []
  const what = { outcome, subject: details?.subject ?? null, items, failure: details?.failure?.en ?? null }
  const cost = { ms, models, tokens, money: unpriced < tokens ? money : null, unpricedTokens: unpriced }
  // From the row, since ratings outlast the text of their items.
  const count = (rating: Rating) => Object.values(ratings).filter((given) => given === rating).length
  const rated = { useful: count('useful'), wrong: count('wrong') }
  return { at: new Date(at).toISOString(), plugin, runId, sessionId, workspace, ...what, ...cost, ...rated }
}

const jsonLines = (rows: object[]) =>
  rows
    .map((row) => `${JSON.stringify(row, (_key, value) => (typeof value === 'string' ? maskSecrets(value) : value))}\n`)
    .join('')

function csv(entries: HistoryEntry[], isFirst: boolean): string {
  const rows = entries.map(recordOf).map(({ items, models, useful, wrong, ...record }) => ({
    ...record,
    models: models.join(' '),
    found: items.map(({ text, verdict }) => (verdict ? `${text} (${verdict})` : text)).join('\n'),
    useful,
    wrong,
  }))
  // Excel reads UTF-8 only after a byte order mark.
  return stringify(rows, {
    header: isFirst,
    bom: isFirst,
    record_delimiter: 'windows',
    quoted_string: true,
    cast: { string: cellOf },
  })
}

/** One part of an export. The parts, joined in order, are the file. */
export async function exportPart(ctx: Context, format: string, entries: HistoryEntry[], isFirst: boolean) {
  if (format === 'csv') return csv(entries, isFirst)
  if (format === 'jsonl') return jsonLines(entries.map(recordOf))
  const rows: object[] = []
  const rated = entries.filter(({ details, ratings }) => details && Object.keys(ratings).length > 0)
  for (const { plugin, runId, ratings } of rated) {
    const row = await peersOf(ctx).get(plugin)?.evalRow(runId, ratings)
    if (row) rows.push(row)
  }
  return jsonLines(rows)
}
