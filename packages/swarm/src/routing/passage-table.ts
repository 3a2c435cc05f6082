import type { StatementSync } from 'node:sqlite'
import { deflateRawSync, inflateRawSync } from 'node:zlib'
import { keyOf, positionOf, rowOf } from './rows.ts'
import { fileTermsOf, termsOf } from './terms.ts'
import type { Origin, Passage } from './types.ts'

/** Passages are compressed, and replaced, this many at a time. */
const BLOCK = 64
const NO_LIMIT = -1

type Block = [originIndex: number, text: string][]

const pack = (block: Block) => deflateRawSync(JSON.stringify(block))
const unpack = (packed: unknown): Block => JSON.parse(inflateRawSync(packed as Uint8Array).toString())

/** One kind of passage: its text in `<name>_blocks`, and its terms in `<name>_terms`. */
export class PassageTable<From extends Origin> {
  readonly #name: string
  readonly #origins: readonly From[]
  readonly #sql: (query: string) => StatementSync

  constructor(name: 'prose' | 'work', origins: readonly From[], sql: (query: string) => StatementSync) {
    this.#name = name
    this.#origins = origins
    this.#sql = sql
  }

  /** Writes only the blocks that differ, so a Turn at the end of a long session costs little. */
  put(key: number, passages: readonly Passage<From>[]): void {
    const stored = this.#sql(`SELECT packed FROM ${this.#name}_blocks WHERE id >= ? AND id < ? ORDER BY id`)
      .all(rowOf(key, 0, 0), rowOf(key + 1, 0, 0))
      .map(({ packed }) => packed as Uint8Array)
    for (let start = 0; start < Math.max(passages.length, stored.length * BLOCK); start += BLOCK) {
      const block: Block = passages
        .slice(start, start + BLOCK)
        .map(({ origin, text }) => [this.#origins.indexOf(origin), text])
      const packed = pack(block)
      const old = stored[start / BLOCK]
      if (old && packed.equals(old)) continue
      if (old) this.#delete(key, start, unpack(old))
      if (block.length > 0) this.#insert(key, start, block, packed)
    }
  }

  /** The passages that hold these terms side by side. Terms hold no quote, so a quoted phrase is never syntax. */
  rowsWith(phrase: readonly string[], limit = NO_LIMIT): number[] {
    // One JSON array crosses from SQLite several times faster than a row object for each number.
    const rows = `SELECT rowid FROM ${this.#name}_terms(?) ORDER BY rowid LIMIT ?`
    const found = this.#sql(`SELECT json_group_array(rowid) AS json FROM (${rows})`).get(`"${phrase.join(' ')}"`, limit)
    return JSON.parse(String(found?.json))
  }

  passage(row: number): Passage<From> | undefined {
    const offset = positionOf(row) % BLOCK
    const id = rowOf(keyOf(row), positionOf(row) - offset, 0)
    const found = this.#sql(`SELECT packed FROM ${this.#name}_blocks WHERE id = ?`).get(id)
    const [originIndex = -1, text = ''] = (found && unpack(found.packed)[offset]) ?? []
    const origin = this.#origins[originIndex]
    return origin && { origin, text }
  }

  mergeTerms(): void {
    this.#command('optimize')
  }

  clear(): void {
    this.#sql(`DELETE FROM ${this.#name}_blocks`).run()
    this.#command('delete-all')
  }

  #insert(key: number, start: number, block: Block, packed: Uint8Array): void {
    this.#sql(`INSERT INTO ${this.#name}_blocks (id, packed) VALUES (?, ?)`).run(rowOf(key, start, 0), packed)
    const insert = this.#sql(`INSERT INTO ${this.#name}_terms (rowid, words) VALUES (?, ?)`)
    for (const [offset, [originIndex, text]] of block.entries()) {
      insert.run(BigInt(rowOf(key, start + offset, originIndex)), [...termsOf(text), ...fileTermsOf(text)].join(' '))
    }
  }

  #delete(key: number, start: number, block: Block): void {
    this.#sql(`DELETE FROM ${this.#name}_blocks WHERE id = ?`).run(rowOf(key, start, 0))
    const remove = this.#sql(`DELETE FROM ${this.#name}_terms WHERE rowid = ?`)
    for (const [offset, [originIndex]] of block.entries()) remove.run(BigInt(rowOf(key, start + offset, originIndex)))
  }

  #command(name: string): void {
    this.#sql(`INSERT INTO ${this.#name}_terms (${this.#name}_terms) VALUES (?)`).run(name)
  }
}
