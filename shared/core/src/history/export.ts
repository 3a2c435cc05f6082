import type { Context } from '@deepseek-ai/cordis'
import { stringify } from 'csv-stringify/sync'
import { maskSecrets } from '../text/index.ts'
import { peersOf } from './peers.ts'
import type { HistoryEntry } from './types.ts'

/** A spreadsheet would run this as a formula, or turn it into a number or a date. */
const NOT_TAKEN_AS_TEXT = /^\s*[=+\-@＝＋－＠]|^[\t\r]|^[\d\s.,:/%$e-]*\d[\d\s.,:/%e-]*$|^(?:true|false)$/i

function recordOf({ at, details, ratings, money, tokens, unpriced, ...entry }: HistoryEntry) {
  const { runId, plugin, sessionId, workspace, outcome, ms, models } = entry
  const items = details?.items.map(({ id, text, verdict }) => ({ text, verdict, rating: ratings[id] ?? null })) ?? []
  const what = { outcome, subject: details?.subject ?? null, items, failure: details?.failure?.en ?? null }
  const cost = { ms, models, tokens, money: unpriced < tokens ? money : null, unpricedTokens: unpriced }
  return { at: new Date(at).toISOString(), plugin, runId, sessionId, workspace, ...what, ...cost }
}

const jsonLines = (rows: object[]) =>
  rows
    .map((row) => `${JSON.stringify(row, (_key, value) => (typeof value === 'string' ? maskSecrets(value) : value))}\n`)
    .join('')

function csv(entries: HistoryEntry[], isFirst: boolean): string {
  const rows = entries.map(recordOf).map(({ items, models, ...record }) => ({
    ...record,
    models: models.join(' '),
    found: items.map(({ text, verdict }) => (verdict ? `${text} (${verdict})` : text)).join('\n'),
    useful: items.filter(({ rating }) => rating === 'useful').length,
    wrong: items.filter(({ rating }) => rating === 'wrong').length,
  }))
  const string = (text: string) => `${NOT_TAKEN_AS_TEXT.test(text) ? "'" : ''}${maskSecrets(text)}`
  // Excel reads UTF-8 only after a byte order mark.
  return stringify(rows, {
    header: isFirst,
    bom: isFirst,
    record_delimiter: 'windows',
    quoted_string: true,
    cast: { string },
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
