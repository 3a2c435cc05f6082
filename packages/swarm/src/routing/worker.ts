import { parentPort, workerData } from 'node:worker_threads'
import { messageOf } from '@dsh-confer/core/outcome'
import { heldKeys } from '@dsh-confer/core/text'
import type { SessionDocument } from './document.ts'
import { rank, type RankRequest } from './rank.ts'
import { searchContent } from './search.ts'
import { IndexStore } from './store.ts'

let opened: IndexStore | undefined

/** A failed open is tried again by the next call, so removing a damaged file needs no restart. */
function store(): IndexStore {
  opened ??= new IndexStore(workerData as string)
  return opened
}

function searchAndRank(request: RankRequest) {
  const offered = new Set(request.sessions.map(({ id }) => id))
  const searches = request.phrasings.map((phrasing) => ({
    phrasing,
    matches: searchContent(store(), phrasing, offered),
  }))
  const ranking = rank(request, searches)
  return { ranking, askers: ranking.candidates.map(({ sessionId }) => store().askersOf(sessionId)) }
}

const operations = {
  list: () => store().list(),
  put: (document: SessionDocument) => store().put(document),
  forget: (ids: string[]) => store().forget(ids),
  clear: () => store().clear(),
  merge: () => store().merge(),
  compact: () => store().compact(),
  rank: (request: RankRequest) => store().snapshot(() => searchAndRank(request)),
  close: () => opened?.close(),
}

export type Operations = typeof operations
export type Call = { id: number; name: keyof Operations; argument: never; heldKeys: Set<string> }
export type Reply = { id: number; value: unknown } | { id: number; cause: string }

function answer({ id, name, argument, heldKeys: keysOfHost }: Call): Reply {
  // This thread has its own copy of core, and masks what it indexes.
  for (const key of keysOfHost) heldKeys.add(key)
  try {
    return { id, value: operations[name](argument) }
  } catch (error) {
    return { id, cause: messageOf(error) }
  }
}

parentPort?.on('message', (call: Call) => parentPort?.postMessage(answer(call)))
