import { execFile, spawn } from 'node:child_process'
import { once } from 'node:events'
import { readFileSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { DatabaseSync } from 'node:sqlite'
import { promisify } from 'node:util'
import { removeDir, tempDir, until } from '@dsh-confer/testkit'
import { expect, onTestFinished, test } from 'vitest'
import { LAYOUT as advisorGroup } from '../../packages/advisor-group/src/store/layout.ts'
import { LAYOUT as deliberation } from '../../packages/deliberation/src/store.ts'
import { storeLayout } from '../../packages/self-review/src/store.ts'
import { LAYOUT as swarm } from '../../packages/swarm/src/store.ts'

const OPEN = `
  import { Store } from ${JSON.stringify(new URL('../../shared/core/src/store/store.ts', import.meta.url))}
  const store = new Store(() => process.argv[1], { migrations: JSON.parse(process.argv[2]) }, console.error)
  store.queue((database) => console.log(database.prepare('SELECT count(*) AS n FROM runs').get().n))`

/** Pushes what has been changed so far into the log on disk, and then never ends. */
const STALL = `
  PRAGMA cache_size = 1; CREATE TABLE filler AS SELECT randomblob(4000000);
  WITH RECURSIVE endless AS (SELECT 1 UNION ALL SELECT 1 FROM endless) SELECT count(*) FROM endless`

test.each([
  ['self-review', 'records', storeLayout(() => 30)],
  ['deliberation', 'runs', deliberation],
  ['advisor-group', 'sittings', advisorGroup],
  ['swarm', 'asks', swarm],
])(
  '%s loses no run when a migration is killed, and two processes then start at once',
  async (plugin, table, { migrations }) => {
    const folder = tempDir()
    onTestFinished(() => removeDir(folder))
    const path = join(folder, 'store.sqlite')
    const database = new DatabaseSync(path)
    database.exec(readFileSync(new URL(`../../packages/${plugin}/tests/format-1.sql`, import.meta.url), 'utf8'))
    const stored = database.prepare(`SELECT count(*) AS n FROM ${table}`).get().n
    database.close()

    const args = (scripts) => ['--input-type=module', '-e', OPEN, path, JSON.stringify(scripts)]
    const stalled = spawn(process.execPath, args([...migrations, STALL]))
    onTestFinished(() => stalled.kill())
    await until('the migration to reach the disk', () => statSync(`${path}-wal`, { throwIfNoEntry: false })?.size > 2e6)
    stalled.kill('SIGKILL')
    await once(stalled, 'exit')

    const opened = await Promise.all([1, 2].map(() => promisify(execFile)(process.execPath, args(migrations))))
    expect(opened.map(({ stdout }) => Number(stdout))).toEqual([stored, stored])
  },
  30_000,
)
