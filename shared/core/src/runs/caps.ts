import { randomUUID } from 'node:crypto'
import { failure, type Failure } from '../outcome/outcome.ts'
import type { Database } from '../store/database.ts'
import type { Localized, TokenCaps } from '../wire.ts'
import { isAlive } from './owner.ts'

export const TOKENS = 'input_tokens + cached_tokens + output_tokens'
/** Frees what a crashed process reserved, if another program has been given its id since. */
const RESERVED_MS = 900_000

/** The calls that one cap counts: those of a day, or of a Turn. */
export interface Scope {
  day: string
  turn?: { sessionId: string; turn: number }
}

interface Balance {
  name: keyof TokenCaps
  cap: number
  spent: number
  reserved: number
}

export function readCaps(database: Database): TokenCaps {
  const select = database.prepare('SELECT tokens FROM caps WHERE name = ?')
  const cap = (name: keyof TokenCaps) => (select.get(name)?.tokens ?? null) as number | null
  return { perTurn: cap('perTurn'), perDay: cap('perDay') }
}

/** How each cap that applies stands. */
export function balances(database: Database, { day, turn }: Scope): Balance[] {
  const { perDay, perTurn } = readCaps(database)
  const balance = (name: Balance['name'], cap: number, where: string, ...values: (string | number)[]): Balance => {
    const spent = database.prepare(`SELECT total(${TOKENS}) AS tokens FROM calls WHERE ${where}`).get(...values)
    const held = database.prepare(`SELECT at, pid, tokens FROM reservations WHERE ${where}`).all(...values)
    const live = held.filter(({ at, pid }) => Date.now() - Number(at) < RESERVED_MS && isAlive(Number(pid)))
    const reserved = live.reduce((sum, { tokens }) => sum + Number(tokens), 0)
    return { name, cap, spent: Number(spent?.tokens), reserved }
  }
  return [
    ...(perDay === null ? [] : [balance('perDay', perDay, 'day = ?', day)]),
    ...(perTurn === null || !turn
      ? []
      : [balance('perTurn', perTurn, 'session_id = ? AND turn = ?', turn.sessionId, turn.turn)]),
  ]
}

export function refusalOf(all: Balance[]): Failure | undefined {
  const reached = all.find(({ cap, spent }) => spent >= cap)
  if (!reached) return undefined
  const [en, zh] = reached.name === 'perDay' ? ['day (UTC)', '每日'] : ['Turn', '每轮']
  return failure('token-cap', {
    en: `Confer's cap of ${reached.cap} tokens per ${en} is reached. It can be changed under Usage in settings.`,
    zh: `已达到 Confer ${zh} ${reached.cap} token 的上限，可在设置的“用量”中修改。`,
  })
}

/** Gives the reservation's id, or nothing while the calls in flight may still use up a cap. Call it in a transaction. */
export function reserveIfFree(database: Database, scope: Scope, tokens: number): string | Failure | undefined {
  const all = balances(database, scope)
  if (all.some(({ cap, spent, reserved }) => spent + reserved >= cap)) return refusalOf(all)
  const id = randomUUID()
  const { day, turn } = scope
  database
    .prepare('INSERT INTO reservations (id, at, day, pid, session_id, turn, tokens) VALUES (?, ?, ?, ?, ?, ?, ?)')
    .run(id, Date.now(), day, process.pid, turn?.sessionId ?? null, turn?.turn ?? null, tokens)
  return id
}

/** What Usage says about today's cap and that of the latest Turn to make a call today, if they are reached. */
export function capsReached(database: Database, day: string): Localized[] {
  const latest = 'SELECT session_id AS sessionId, turn FROM calls WHERE day = ? AND turn NOT NULL ORDER BY rowid DESC'
  const turn = database.prepare(latest).get(day) as Scope['turn']
  return balances(database, { day, turn }).flatMap(({ name, cap, spent }) => {
    if (spent < cap) return []
    return name === 'perDay'
      ? {
          en: `Today's cap is reached: ${spent} of ${cap} tokens. No call starts until 00:00 UTC, or until you raise it.`,
          zh: `已达到今日上限：已用 ${spent}，上限 ${cap} token。在 UTC 零点或调高上限之前，不会再发起调用。`,
        }
      : {
          en: `The latest Turn reached its cap: ${spent} of ${cap} tokens.`,
          zh: `最近一轮已达到上限：已用 ${spent}，上限 ${cap} token。`,
        }
  })
}
