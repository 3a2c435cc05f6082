import { existsSync, mkdtempSync, readFileSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { DatabaseSync } from 'node:sqlite'
import { inflateRawSync } from 'node:zlib'
import { onTestFinished, vi } from 'vitest'
import { createRouter } from '../../src/routing/index.ts'
import { IndexStore } from '../../src/routing/store.ts'

export function temporaryDirectory() {
  const directory = mkdtempSync(join(tmpdir(), 'confer-routing-'))
  onTestFinished(() => rmSync(directory, { recursive: true, force: true }))
  return directory
}

export function sampleSessions() {
  return [
    {
      id: 'billing',
      revision: '1',
      title: 'Monday chores',
      cwd: '/repos/shop',
      messages: ['Why are invoices sent twice?', 'The webhook retried after a timeout, so I added an idempotency key.'],
    },
    {
      id: 'parser',
      revision: '1',
      title: 'Tidy up',
      cwd: '/repos/compiler',
      messages: ['Rename it, please.', 'I moved parseConfigFile into loader.ts and it now accepts comments.'],
    },
    {
      id: 'remote',
      revision: '1',
      title: '周末杂事',
      cwd: 'I:\\极简遥控器',
      messages: ['蓝牙配对总是失败。', '配对失败是因为固件的广播间隔太长，已经改成一百毫秒。'],
    },
  ]
}

/** A plain string is a message of the conversation. */
function contentOf({ messages = [], ...session }) {
  return { ...session, messages: messages.map((text) => (text.origin ? text : { origin: 'conversation', text })) }
}

export function call(name, args, output = '', isError = false) {
  return { name, arguments: JSON.stringify(args), output, isError }
}

/** A router with the real worker, over sessions that a test may change. */
export function startRouter({ sessions = sampleSessions(), file = join(temporaryDirectory(), 'index.sqlite') } = {}) {
  const excluded = []
  const source = {
    list: vi.fn(async () => sessions.map(({ id, revision, duty }) => ({ id, revision, duty }))),
    read: vi.fn(async (id) => contentOf(sessions.find((session) => session.id === id))),
    isExcluded: ({ id, title }) => excluded.some((entry) => entry === id || title?.includes(entry)),
  }
  const router = createRouter({ file, source })
  onTestFinished(() => router.dispose())

  return {
    router,
    source,
    sessions,
    excluded,
    file,
    /** Syncs first, so that the result never depends on how fast the machine is. */
    async ask(question, phrasings) {
      await router.sync()
      return router.route({ question, phrasings, sessions, limit: 3 })
    },
    /** The ids that one pass reads. */
    async readByPass() {
      source.read.mockClear()
      await router.sync()
      return source.read.mock.calls.map(([id]) => id)
    },
    bytesOnDisk: () => textIn(file),
  }
}

/** Every byte of an index and its write-ahead log, and its passages, which are stored compressed. */
export function textIn(file) {
  const database = new DatabaseSync(file)
  const blocks = database.prepare('SELECT packed FROM prose_blocks UNION ALL SELECT packed FROM work_blocks').all()
  database.close()
  const files = [file, `${file}-wal`].filter((path) => existsSync(path)).map((path) => readFileSync(path, 'latin1'))
  return [...files, ...blocks.map(({ packed }) => inflateRawSync(packed))].join('')
}

export function idsOf({ candidates }) {
  return candidates.map(({ sessionId }) => sessionId)
}

/** The sessions that an index file holds. */
export function idsIn(file) {
  const store = new IndexStore(file)
  const ids = store.list().map(({ id }) => id)
  store.close()
  return ids
}
