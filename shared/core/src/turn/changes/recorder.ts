import { withDeadline } from '../../outcome/deadline.ts'
import { failed, succeeded, type Outcome } from '../../outcome/outcome.ts'
import { FileEdits, type FileVersions } from './file-edits.ts'
import { findRepository } from './repository.ts'
import { makeScratch, removeScratch } from './scratch.ts'
import type { CallPosition, Changes } from './types.ts'
import { WorkTree, type TreeState } from './work-tree.ts'

/** The agent's next write waits for a snapshot, so a repository that takes longer gets no more of them. */
const SNAPSHOT_MS = 10_000
const KEPT_TURNS = 10
export const UNKNOWN = failed('unavailable', { en: 'What changed was not recorded.', zh: '没有记录到改动内容。' })

/** A workspace at one moment. */
type State = { workTree: WorkTree; tree: TreeState } | { versions: FileVersions }

interface TurnRecord {
  start: State
  end?: State
  afterCall: Map<string, State>
  /** What differs in `end`, by the state that it is compared with. */
  compared: Map<State, Outcome<Changes>>
}

const keyOf = ({ step, callId }: CallPosition) => `${step} ${callId}`

/**
 * One session's changes in one directory: a snapshot before a Turn's first write, and one after each. Another plugin's
 * copy of core, of any version, may call these methods, so they may only be added to. None of them rejects.
 */
export class Recorder {
  readonly cwd: string
  readonly #edits: FileEdits
  readonly #warn: (message: string) => void
  readonly #turns = new Map<number, TurnRecord>()
  readonly #closing = new AbortController()
  #queue: Promise<unknown> = Promise.resolve()
  #scratch?: string
  #workTree?: WorkTree
  #tooSlow = false

  constructor(cwd: string, warn: (message: string) => void) {
    this.cwd = cwd
    this.#edits = new FileEdits(cwd)
    this.#warn = warn
  }

  /** A file tool is about to write this path. */
  noteEdit(path: string): Promise<void> {
    return this.#inOrder(() => this.#edits.note(path))
  }

  /** Resolves when a tool may write. */
  beforeCall({ turn }: CallPosition): Promise<void> {
    return this.#inOrder(async () => {
      if (this.#turns.has(turn)) return
      this.#turns.set(turn, { start: await this.#snapshot(), afterCall: new Map(), compared: new Map() })
      for (const old of [...this.#turns.keys()].slice(0, -KEPT_TURNS)) this.#turns.delete(old)
    })
  }

  /** Nobody waits for this: it runs while the model thinks. */
  afterCall(call: CallPosition): void {
    void this.#inOrder(async () => {
      const record = this.#turns.get(call.turn)
      if (!record) return
      record.end = await this.#snapshot()
      record.compared.clear()
      record.afterCall.set(keyOf(call), record.end)
    })
  }

  /** Nothing if no call of that Turn was recorded. */
  changes(turn: number, after?: CallPosition): Promise<Outcome<Changes> | undefined> {
    return this.#inOrder(async () => {
      const record = this.#turns.get(turn)
      if (!record) return undefined
      const from = after ? this.#turns.get(after.turn)?.afterCall.get(keyOf(after)) : record.start
      if (!from || !record.end) return UNKNOWN
      const changes = record.compared.get(from) ?? (await this.#compare(from, record.end))
      record.compared.set(from, changes)
      return changes
    })
  }

  /** All that the file tools have done since this recorder was made. */
  fileToolChanges(): Promise<Outcome<Changes>> {
    return this.#inOrder(async () => this.#compare({ versions: new Map() }, { versions: await this.#edits.snapshot() }))
  }

  async close(): Promise<void> {
    this.#closing.abort()
    await this.#queue
    if (this.#scratch) await removeScratch(this.#scratch).catch(() => this.#warn(`Could not remove ${this.#scratch}.`))
  }

  #inOrder<T>(work: () => Promise<T>): Promise<T> {
    const done = this.#queue.then(work)
    this.#queue = done
    return done
  }

  #bounded<T>(work: (signal: AbortSignal) => Promise<T>): Promise<Outcome<T>> {
    return withDeadline({ timeoutMs: SNAPSHOT_MS, signals: [this.#closing.signal] }, work)
  }

  async #snapshot(): Promise<State> {
    const taken = this.#tooSlow ? undefined : await this.#bounded((signal) => this.#gitSnapshot(signal))
    if (taken?.ok && taken.value) return taken.value
    if (taken && !taken.ok && taken.failure.cause !== 'stopped') {
      this.#warn(
        `Git gave no snapshot of ${this.cwd}, so only the file tools' edits are seen. ${taken.failure.message}`,
      )
      this.#tooSlow = taken.failure.cause === 'timeout'
      this.#workTree = undefined
    }
    return { versions: await this.#edits.snapshot() }
  }

  async #gitSnapshot(signal: AbortSignal): Promise<State | undefined> {
    if (!this.#workTree) {
      const repository = await findRepository(this.cwd, signal)
      if (!repository) return undefined
      this.#scratch ??= await makeScratch()
      this.#workTree = await WorkTree.open(repository, this.#scratch, signal)
    }
    return { workTree: this.#workTree, tree: await this.#workTree.snapshot(signal) }
  }

  async #compare(from: State, to: State): Promise<Outcome<Changes>> {
    const { cwd } = this
    if ('versions' in from) {
      // The Turn may have run `git init`.
      const now = 'versions' in to ? to.versions : await this.#edits.snapshot()
      return succeeded({ source: 'file-tools', cwd, files: this.#edits.compare(from.versions, now) })
    }
    if (!('tree' in to) || from.workTree !== to.workTree) return UNKNOWN
    return this.#bounded(async (signal) => ({
      source: 'git',
      cwd,
      files: await to.workTree.changes(from.tree, to.tree, signal),
    }))
  }
}
