import { globSync, readFileSync, statSync } from 'node:fs'
import { join, posix } from 'node:path'
import { gzipSync } from 'node:zlib'
import { clientImportProblems, type Import, importsOf, serverImportProblems } from './imports.ts'
import type { Manifest } from './manifest.ts'

const CLIENT = 'lib/client.js'
const CLIENT_GZIP_LIMIT = 45_000

const IN_EVERY_PACKAGE = [
  'package.json',
  'README.md',
  'LICENSE',
  'cordis.patch.yml',
  'icon.svg',
  'locale/en.json',
  'locale/zh.json',
]
const IN_EVERY_PLUGIN = [CLIENT, 'lib/client.history.js', 'lib/client.LICENSES.txt', 'lib/server.LICENSES.txt']
/** The meta-package's copies of the plugins, which are checked in their own tarballs. */
const CARRIED = 'lib/plugins/'
const OPTIONAL = /^(CHANGELOG\.md|README\.zh\.md|lib\/.+\.js|types\/.+\.d\.ts)$/
/** esbuild's name for shared code. Any other script is an entry. */
const CHUNK = /-[A-Z\d]{8}\.js$/

function listFiles(folder: string): string[] {
  return globSync('**', { cwd: folder })
    .filter((file) => statSync(join(folder, file)).isFile())
    .map((file) => file.replaceAll('\\', '/'))
}

function fileProblems(files: string[], required: string[]): string[] {
  return [
    ...required.filter((file) => !files.includes(file)).map((file) => `${file} is missing`),
    ...files.filter((file) => !required.includes(file) && !OPTIONAL.test(file)).map((file) => `${file} is not needed`),
  ]
}

function staleChunks(imports: Map<string, Import[]>): string[] {
  const reached = new Set([...imports.keys()].filter((file) => !CHUNK.test(file)))
  for (const file of reached) {
    for (const { module } of imports.get(file) ?? []) reached.add(posix.join(posix.dirname(file), module))
  }
  return [...imports.keys()].filter((file) => !reached.has(file))
}

export function clientGzipSize(folder: string): number {
  return gzipSync(readFileSync(join(folder, CLIENT))).length
}

/** What is wrong with the files of an unpacked tarball. */
export function contentProblems(folder: string, manifest: Manifest): string[] {
  const files = listFiles(folder).filter((file) => !file.startsWith(CARRIED))
  const problems = fileProblems(files, [...IN_EVERY_PACKAGE, ...(manifest.dsh.client ? IN_EVERY_PLUGIN : [])])
  const scripts = files.filter((file) => file.endsWith('.js'))
  const imports = new Map(scripts.map((file) => [file, importsOf(readFileSync(join(folder, file), 'utf8'))]))
  const peers = Object.keys(manifest.peerDependencies ?? {})

  for (const [file, found] of imports) {
    const refused = file === CLIENT ? clientImportProblems(found) : serverImportProblems(found, peers)
    problems.push(...new Set(refused.map((problem) => `${file} ${problem}`)))
  }
  problems.push(...staleChunks(imports).map((file) => `${file} is left from an earlier build`))
  if (files.includes(CLIENT) && clientGzipSize(folder) >= CLIENT_GZIP_LIMIT) {
    problems.push(`${CLIENT} is ${clientGzipSize(folder)} bytes gzipped, and must stay under ${CLIENT_GZIP_LIMIT}`)
  }
  return problems
}
