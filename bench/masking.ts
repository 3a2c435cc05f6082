import { isUtf8 } from 'node:buffer'
import { readdirSync, readFileSync, statSync } from 'node:fs'
import { basename, join, relative } from 'node:path'
import { maskSecrets } from '@dsh-confer/core/text'
import { callerPath, readFlags, UsageError } from './cli.ts'
import { round } from './statistics.ts'

const USAGE = 'Usage: npm run bench -- masking FOLDER… [--show]'
const NOT_SOURCE = /(?:^|[\\/])(?:\.git|node_modules)[\\/]/
const TEST_FILE = /(?:^|[\\/_.-])(?:tests?|spec|testdata|fixtures?|mocks?)[\\/_.-]/i

function* textFiles(folder: string): Generator<{ path: string; text: string }> {
  for (const entry of readdirSync(folder, { recursive: true, withFileTypes: true })) {
    const file = join(entry.parentPath, entry.name)
    const path = relative(folder, file)
    if (!entry.isFile() || NOT_SOURCE.test(path)) continue
    const bytes = readFileSync(file)
    if (isUtf8(bytes) && !bytes.includes(0)) yield { path, text: bytes.toString() }
  }
}

function measure(folder: string, show: boolean) {
  const source = { lines: 0, changed: 0 }
  const tests = { lines: 0, changed: 0 }
  let [bytes, cpuMs] = [0, 0]
  for (const { path, text } of textFiles(folder)) {
    const before = process.threadCpuUsage()
    const masked = maskSecrets(text)
    const { user, system } = process.threadCpuUsage(before)
    cpuMs += (user + system) / 1000
    bytes += Buffer.byteLength(text)

    const lines = text.split('\n')
    const kept = masked === text ? undefined : new Set(masked.split('\n'))
    const changed = kept ? lines.filter((line) => !kept.has(line)) : []
    const tally = TEST_FILE.test(path) ? tests : source
    tally.lines += lines.length
    tally.changed += changed.length
    if (show && tally === source) for (const line of changed) console.log(`${path}: ${line.trim().slice(0, 200)}`)
  }
  return {
    'lines outside tests': source.lines,
    changed: source.changed,
    'per 10,000': round((10_000 * source.changed) / source.lines, 2),
    'lines of tests': tests.lines,
    'changed there': tests.changed,
    'CPU ms per MB': round(cpuMs / (bytes / 1e6)),
  }
}

/** How many lines of a project masking changes, and how fast. `--show` prints those outside its tests. */
export async function run(args: string[]): Promise<void> {
  const { values, positionals } = readFlags(args, { show: { type: 'boolean', default: false } }, USAGE)
  if (positionals.length === 0) throw new UsageError(USAGE)
  const folders = positionals.map(callerPath)
  const missing = folders.find((folder) => !statSync(folder, { throwIfNoEntry: false })?.isDirectory())
  if (missing) throw new UsageError(`${missing} is not a folder.`)
  console.table(Object.fromEntries(folders.map((folder) => [basename(folder), measure(folder, values.show)])))
}
