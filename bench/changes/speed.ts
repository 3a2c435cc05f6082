import { availableParallelism, loadavg } from 'node:os'
import { monitorEventLoopDelay } from 'node:perf_hooks'
import { gitRepository, removeDir, tempDir } from '@dsh-confer/testkit/host'
import { reviewPrompt } from '../../packages/deliberation/src/changes/prompt.ts'
import { splitChange } from '../../packages/deliberation/src/changes/split.ts'
import { Recorder } from '../../shared/core/src/turn/changes/recorder.ts'
import { gitChanges } from '../../shared/core/src/turn/changes/working.ts'
import { median, round } from '../statistics.ts'

const FILES = 50_000
const CHANGED_FILES = 100
/** Removed from each changed file, and as many added. */
const LINES = 25
const ROUNDS = 7

function sources(count: number, step: number, version: number): Record<string, string> {
  const text = (id: number) =>
    Array.from({ length: LINES }, (_, line) => `export const value${line} = ${id} + ${version}\n`)
  const ids = Array.from({ length: count }, (_, index) => index * step)
  return Object.fromEntries(ids.map((id) => [`src/${id % 50}/${id % 2000}/${id}.ts`, text(id).join('')]))
}

async function prepare(root: string): Promise<void> {
  const changes = await gitChanges(root)
  if (!changes?.ok || changes.value.files.length !== CHANGED_FILES) throw new Error('The change was not read whole.')
  const { shares } = splitChange(changes.value.files, { branches: 3, charsEach: 120_000 })
  for (const files of shares) reviewPrompt({ files, otherFiles: [] }, [])
}

async function medianMs(work: (round: number) => unknown): Promise<number> {
  const times = []
  for (let turn = 0; turn < ROUNDS; turn++) {
    const startedAt = performance.now()
    await work(turn)
    times.push(performance.now() - startedAt)
  }
  return Math.round(median(times))
}

export async function run(): Promise<void> {
  const root = tempDir()
  const recorder = new Recorder(root, console.warn)
  try {
    console.log(`Committing ${FILES} files, and changing ${2 * LINES * CHANGED_FILES} lines`)
    const repository = gitRepository(root, sources(FILES, 1, 0))
    repository.write(sources(CHANGED_FILES, 499, 1))
    const gitDiffMs = await medianMs(() => repository.git('diff', 'HEAD'))
    const blocks = monitorEventLoopDelay()
    blocks.enable()
    const preparedMs = await medianMs(() => prepare(root))
    const snapshotMs = await medianMs((turn) => recorder.beforeCall({ turn, step: 1, callId: '' }))
    console.log(`Node ${process.version}, ${availableParallelism()} cores, load ${round(loadavg()[0] ?? 0)}`)
    console.log(JSON.stringify({ gitDiffMs, preparedMs, snapshotMs, longestBlockMs: round(blocks.max / 1e6) }))
  } finally {
    await recorder.close()
    removeDir(root)
  }
}
