import { globSync } from 'node:fs'
import { join, relative } from 'node:path'
import { REPO_ROOT } from '@dsh-confer/launcher'
import { watch } from 'chokidar'
import { execaNode } from 'execa'

const WATCHED = ['{packages/*,shared/core,shared/ui}/src', 'packages/*/cordis.patch.yml']
/** Saving several files at once makes one restart. */
const QUIET_MS = 300

function start() {
  const run = execaNode(join(import.meta.dirname, 'start.ts'), process.argv.slice(2), {
    stdio: 'inherit',
    ipc: false,
    reject: false,
    forceKillAfterDelay: false,
  })
  void run.then(() => {
    if (!run.nodeChildProcess.killed) console.error('Waiting for a change…')
  })
  return run
}

let running = start()
let restarts = Promise.resolve()
let timer: NodeJS.Timeout | undefined
let isClosing = false

async function restart(changed: string): Promise<void> {
  console.error(`\n${relative(REPO_ROOT, changed)} changed. Restarting…`)
  running.kill()
  await running
  if (!isClosing) running = start()
}

const paths = globSync(WATCHED, { cwd: REPO_ROOT }).map((path) => join(REPO_ROOT, path))
const watcher = watch(paths, { ignoreInitial: true }).on('all', (_event, path) => {
  clearTimeout(timer)
  timer = setTimeout(() => (restarts = restarts.then(() => restart(path))), QUIET_MS)
})

for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) {
  process.on(signal, () => {
    isClosing = true
    clearTimeout(timer)
    running.kill()
    void watcher.close()
  })
}
