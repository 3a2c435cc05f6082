import { mkdirSync, readFileSync, statSync } from 'node:fs'
import { join, relative } from 'node:path'
import { packPackage, readManifest, removeDir, tempDir } from '@dsh-confer/launcher'
import { execa } from 'execa'
import { type Message, publint } from 'publint'
import { formatMessage } from 'publint/utils'
import { buildForRelease } from './build/for-release.ts'
import { typeProblems } from './checks/consumer.ts'
import { type Manifest, manifestProblems } from './checks/manifest.ts'
import { clientGzipSize, contentProblems } from './checks/tarball.ts'
import { fail } from './fail.ts'
import { publishablePackages } from './packages.ts'

const kilobytes = (bytes: number) => `${(bytes / 1000).toFixed(1)} KB`

/** publint takes the client for CommonJS. It is a script for the host's browser loader, and Node never imports it. */
const isAboutClientFormat = ({ code, path }: Message) => code === 'FILE_INVALID_FORMAT' && path.includes('./client')

/** A plugin that the meta-package carries is imported through a link of its own, so its `exports` do apply. */
const isAboutCarriedPlugin = ({ code }: Message) => code === 'NESTED_PACKAGE_JSON_FIELD_IGNORED'

async function publintProblems(folder: string): Promise<string[]> {
  const { messages, pkg } = await publint({ pkgDir: folder, pack: false, level: 'warning' })
  return messages
    .filter((message) => !isAboutClientFormat(message) && !isAboutCarriedPlugin(message))
    .map((message) => `publint: ${formatMessage(message, pkg)}`)
}

/** Unpacks the package into the project's `node_modules`, and checks what arrived. */
async function checkPackage(packageDir: string, project: string) {
  const tarball = await packPackage(packageDir, project)
  const folder = join(project, 'node_modules', readManifest(packageDir).name)
  mkdirSync(folder, { recursive: true })
  // A relative path, because GNU tar takes a drive letter for a host.
  await execa('tar', ['-xzf', relative(folder, tarball), '--strip-components=1'], { cwd: folder })

  const manifest = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8')) as Manifest
  const client = manifest.dsh.client ? `, client ${kilobytes(clientGzipSize(folder))} gzipped` : ''
  console.log(`${manifest.name}: tarball ${kilobytes(statSync(tarball).size)}${client}`)
  const problems = [
    ...manifestProblems(manifest),
    ...contentProblems(folder, manifest),
    ...(await publintProblems(folder)),
  ]
  return { manifest, problems: problems.map((problem) => `${manifest.name}: ${problem}`) }
}

async function checkPackages(project: string): Promise<void> {
  const packages = publishablePackages()
  await buildForRelease(packages)
  const results = await Promise.all(packages.map((packageDir) => checkPackage(packageDir, project)))
  const manifests = results.map(({ manifest }) => manifest)
  const problems = [...results.flatMap((result) => result.problems), ...typeProblems(project, manifests)]
  if (problems.length > 0) throw new Error(problems.join('\n'))
  console.log('The tarballs are fit to publish.')
}

const project = tempDir()
await checkPackages(project).catch(fail)
removeDir(project)
