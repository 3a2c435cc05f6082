import { isProcessAlive } from '@dsh-confer/core/runs'
import type { Database, Store } from '@dsh-confer/core/store'
import { settled } from '../discussion/next-move.ts'
import type { Sitting } from '../wire.ts'

/** A running sitting is saved this often, which also tells other processes that it is alive. */
export const HEARTBEAT_MS = 2000
/** Covers a process id that another program has been given since. */
const LEASE_MS = 30_000
const UNSAVED_KEPT = 20

const SAVE = `
  INSERT INTO sittings VALUES (:id, :consultation, :session, :round, :calls, :pid, :now, :body)
  ON CONFLICT DO UPDATE SET calls = :calls, pid = :pid, saved_at = :now, body = :body WHERE :claiming OR pid = :pid`

export interface CardAddress {
  sessionId: string
  callId: string
  /** When the call was made. Some providers give every call the same id. */
  since: number
  /** Finds the sitting from a fork of the session that asked. */
  consultationId?: string
}

/** Every sitting: those running here, those on disk, and the latest few that a broken store could not take. */
export class Archive {
  readonly #store: Store
  readonly #inMemory = new Map<string, Sitting>()

  constructor(store: Store) {
    this.#store = store
  }

  /** A consultation's sittings, oldest first. */
  sittingsOf(consultationId: string): Sitting[] {
    const stored = this.#store.read((database) => readConsultation(database, consultationId))
    const own = [...this.#inMemory.values()].filter((sitting) => sitting.consultationId === consultationId)
    const others = (stored.ok ? stored.value : []).filter(({ id }) => !this.#inMemory.has(id))
    return [...others, ...own].toSorted((a, b) => a.firstRound - b.firstRound)
  }

  /** The sitting that a card shows. */
  find({ sessionId, callId, since, consultationId = '' }: CardAddress): Sitting | undefined {
    const stored = this.#store.read((database) =>
      database
        .prepare(
          `SELECT sittings.id, pid, saved_at, body FROM sittings, json_each(calls) AS call
           WHERE (session_id = ? OR consultation_id = ?) AND call.value ->> 'id' = ? AND call.value ->> 'at' >= ?
           ORDER BY call.value ->> 'at' LIMIT 1`,
        )
        .all(sessionId, consultationId, callId, since)
        .map((row) => this.#inMemory.get(String(row.id)) ?? revive(row)),
    )
    const isShown = (sitting: Sitting) =>
      sitting.sessionId === sessionId && sitting.calls.some(({ id, at }) => id === callId && at >= since)
    return (stored.ok ? stored.value[0] : undefined) ?? [...this.#inMemory.values()].find(isShown)
  }

  isFollowedUp({ consultationId, firstRound }: Sitting): boolean {
    const later = this.#store.read((database) =>
      database
        .prepare('SELECT 1 FROM sittings WHERE consultation_id = ? AND first_round > ?')
        .get(consultationId, firstRound),
    )
    return later.ok && later.value !== undefined
  }

  /** Takes a sitting for this process, unless another process is running its consultation. */
  claim(sitting: Sitting): boolean {
    const claimed = this.#store.write((database) => {
      const taken = readConsultation(database, sitting.consultationId).some(({ status }) => status === 'running')
      return !taken && write(database, sitting, true)
    })
    if (claimed.ok && !claimed.value) return false
    this.#inMemory.set(sitting.id, sitting)
    return true
  }

  /** False if another process has taken the sitting over, as it may after this one was suspended. */
  save(sitting: Sitting): boolean {
    const saved = this.#store.write((database) => write(database, sitting, false))
    if (saved.ok && sitting.status !== 'running') this.#inMemory.delete(sitting.id)

    const unsaved = [...this.#inMemory.values()].filter(({ status }) => status !== 'running')
    for (const { id } of unsaved.slice(0, -UNSAVED_KEPT)) this.#inMemory.delete(id)
    return !saved.ok || saved.value
  }
}

function write(database: Database, sitting: Sitting, claiming: boolean): boolean {
  const { changes } = database.prepare(SAVE).run({
    id: sitting.id,
    consultation: sitting.consultationId,
    session: sitting.sessionId,
    round: sitting.firstRound,
    calls: JSON.stringify(sitting.calls),
    pid: process.pid,
    now: Date.now(),
    body: JSON.stringify(sitting),
    claiming: Number(claiming),
  })
  return changes > 0
}

function readConsultation(database: Database, consultationId: string): Sitting[] {
  const select = database.prepare('SELECT pid, saved_at, body FROM sittings WHERE consultation_id = ?')
  return select.all(consultationId).map(revive)
}

/** What runs in this process is read from memory, so a row is running only if another live process says so. */
function revive(row: Record<string, unknown>): Sitting {
  const sitting = JSON.parse(String(row.body)) as Sitting
  if (sitting.status !== 'running') return sitting
  const pid = Number(row.pid)
  if (pid !== process.pid && Date.now() - Number(row.saved_at) < LEASE_MS && isProcessAlive(pid)) return sitting
  return { ...sitting, status: 'interrupted', messages: sitting.messages.map(settled) }
}
