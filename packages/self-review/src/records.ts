import type { Store } from '@dsh-confer/core/store'
import type { Edit, Mark } from './wire.ts'

const MEMORY_LIMIT = 200

/** An answer in the chat, under its message id. Without a `mark`, held text that has not reached the chat. */
export interface AnswerRecord {
  id: string
  sessionId: string
  turn: number
  at: number
  mark?: Mark
  draft?: string
  edits?: Edit[]
}

type Row = Omit<AnswerRecord, 'mark' | 'draft' | 'edits'> & Record<'mark' | 'draft' | 'edits', string | null>

/** What happened to each answer. Whatever cannot or may not go to disk stays in memory, for this run of the host. */
export class Records {
  readonly #store: Store
  readonly #mayWriteText: () => boolean
  readonly #memory = new Map<string, AnswerRecord>()

  constructor(store: Store, mayWriteText: () => boolean) {
    this.#store = store
    this.#mayWriteText = mayWriteText
  }

  save(record: AnswerRecord): void {
    this.#memory.delete(record.id)
    if (this.#write(record)) return
    this.#memory.set(record.id, record)
    const [oldest] = this.#memory.keys()
    if (oldest !== undefined && this.#memory.size > MEMORY_LIMIT) this.#memory.delete(oldest)
  }

  remove(id: string): void {
    this.#memory.delete(id)
    this.#store.write((database) => database.prepare('DELETE FROM records WHERE id = ?').run(id))
  }

  get(id: string): AnswerRecord | undefined {
    return this.#select('id = ?', [id], (record) => record.id === id)[0]
  }

  ofTurn(sessionId: string, turn: number): AnswerRecord[] {
    const matches = (record: AnswerRecord) => record.sessionId === sessionId && record.turn === turn
    return this.#select('session_id = ? AND turn = ?', [sessionId, turn], matches)
  }

  undelivered(sessionId: string): AnswerRecord[] {
    const matches = (record: AnswerRecord) => record.sessionId === sessionId && !record.mark
    return this.#select('session_id = ? AND mark IS NULL', [sessionId], matches)
  }

  /** Whether all of the record is now on disk. */
  #write({ id, sessionId, turn, at, mark, draft, edits }: AnswerRecord): boolean {
    // On disk, a crash would leave it pending for ever.
    if (mark?.state === 'pending') return false
    const withoutText = draft !== undefined && !this.#mayWriteText()
    if (withoutText && !mark) return false

    const text = withoutText ? [null, null] : [draft ?? null, toJson(edits)]
    const insert = 'INSERT OR REPLACE INTO records VALUES (?, ?, ?, ?, ?, ?, ?)'
    const written = this.#store.write((database) =>
      database.prepare(insert).run(id, sessionId, turn, at, toJson(mark), ...text),
    )
    return written.ok && !withoutText
  }

  /** Oldest first. `where` and `matches` say the same, for the disk and for memory. */
  #select(where: string, values: (string | number)[], matches: (record: AnswerRecord) => boolean): AnswerRecord[] {
    const query = `SELECT id, session_id AS sessionId, turn, at, mark, draft, edits FROM records WHERE ${where}`
    const stored = this.#store.read((database) => (database.prepare(query).all(...values) as Row[]).map(fromRow))
    const onlyStored = stored.ok ? stored.value.filter(({ id }) => !this.#memory.has(id)) : []
    return [...onlyStored, ...[...this.#memory.values()].filter(matches)].toSorted((a, b) => a.at - b.at)
  }
}

function toJson(value: object | undefined): string | null {
  return value ? JSON.stringify(value) : null
}

function fromRow({ mark, draft, edits, ...rest }: Row): AnswerRecord {
  return {
    ...rest,
    mark: mark === null ? undefined : (JSON.parse(mark) as Mark),
    draft: draft ?? undefined,
    edits: edits === null ? undefined : (JSON.parse(edits) as Edit[]),
  }
}
