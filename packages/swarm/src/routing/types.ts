/** A session that may be indexed. Leave subagents and archived sessions out of the list. */
export interface ListedSession {
  id: string
  /** Changes whenever the log does. Without it the session is read once per start, and after `changed(id)`. */
  revision?: string | undefined
  /** The duty of the session's role. It is searched like the session's own text. */
  duty?: string | undefined
}

/** `asked` is what was said in a Turn that asked other sessions, and `opinion` the result of a second opinion. */
export type ProseOrigin = 'conversation' | 'asked' | 'opinion'
export type WorkOrigin = 'changed' | 'error' | 'read' | 'command'
export type Origin = ProseOrigin | WorkOrigin

export interface Passage<From extends Origin = Origin> {
  origin: From
  text: string
}

export interface ToolUse {
  name: string
  /** JSON, as the model wrote it. */
  arguments: string
  output: string
  isError: boolean
}

/** Lists are oldest first. */
export interface SessionContent {
  title?: string | undefined
  cwd?: string | undefined
  messages: readonly Passage<ProseOrigin>[]
  calls?: readonly ToolUse[] | undefined
  /** The sessions whose questions are answered in this content. It is erased if one of them becomes private. */
  askers?: readonly string[] | undefined
}

/** Where the index reads from. Both reads must obey their signal. */
export interface SessionSource {
  list(signal: AbortSignal): Promise<readonly ListedSession[]>
  read(id: string, signal: AbortSignal): Promise<SessionContent>
  /** Asked by id before a session is read, and again once its title is known. */
  isExcluded(session: { id: string; title?: string | undefined }): boolean
}

/** A session that may be proposed. Leave out the asker and whatever is excluded. */
export interface RoutableSession {
  id: string
  title?: string | undefined
  cwd?: string | undefined
  roleName?: string | undefined
  running?: boolean | undefined
  /** Milliseconds since the epoch. */
  updatedAt?: number | undefined
}

export interface RouteRequest {
  question: string
  /** The same question in other words, or in another language. */
  phrasings?: readonly string[] | undefined
  sessions: readonly RoutableSession[]
  limit: number
  /** How long to wait for the index to catch up, before searching what is there. */
  catchUpMs?: number | undefined
  signal?: AbortSignal | undefined
}

export type RouteReason =
  /** The question names the session's role, title or directory. */
  | { kind: 'role' | 'title' | 'directory'; name: string }
  /** The question's words that the session has, the most telling first. */
  | { kind: 'content'; terms: string[] }

export interface RouteCandidate {
  sessionId: string
  reason: RouteReason
  /** How much of the question the session's text covers, from 0 to about 1. Not a probability. */
  score: number
  /** It covers enough to be worth a look, even if not enough to fit. */
  isNear: boolean
  /** The passage that fits best, with credentials masked. Empty when no text matched. */
  excerpt: string
  excerptFrom?: Origin | undefined
}

export type IndexStatus =
  /** No pass has started yet. */
  | { state: 'waiting' }
  | { state: 'indexing'; done: number; total: number }
  /** `unreadable` sessions failed to load in the last pass, and are tried again in the next. */
  | { state: 'ready'; sessions: number; unreadable: number }
  | { state: 'failed'; cause: string }

export interface RouteResult {
  /** False when no session is named and none covers enough of the question. `candidates` are then only the nearest. */
  fits: boolean
  candidates: RouteCandidate[]
  /** Unless `ready`, some text was not searched. Names are matched in every state. */
  index: IndexStatus
}

/** What the index remembers of a session, to tell whether it has changed or become private. */
export interface IndexedSession {
  id: string
  revision: string | undefined
  title: string | undefined
  cwd: string | undefined
  duty: string | undefined
  askers: readonly string[]
}

export interface RouterOptions {
  /** The index's own database file. */
  file: string
  source: SessionSource
}

export interface Router {
  /** Ranks `sessions` for a question. Rejects only when `signal` aborts. */
  route(request: RouteRequest): Promise<RouteResult>
  /** Schedules a background pass. Call it at start, when settings change, and with the id when a Turn ends. */
  changed(sessionId?: string): void
  /** Runs a pass now, and resolves with its outcome. Like all indexing, it does not keep the process alive. */
  sync(): Promise<IndexStatus>
  /** Empties the index and reads every session again. */
  rebuild(): Promise<IndexStatus>
  status(): IndexStatus
  /** Resolves once indexing and the worker have stopped. */
  dispose(): Promise<void>
}
