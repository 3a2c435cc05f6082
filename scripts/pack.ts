import { join, relative } from 'node:path'
import { packPackage, removeDir, REPO_ROOT } from '@dsh-confer/launcher'
import { buildForRelease } from './build/for-release.ts'
import { fail } from './fail.ts'
import { publishablePackages } from './packages.ts'

async function packAll(): Promise<void> {
  const packages = publishablePackages()
  const dist = join(REPO_ROOT, 'dist')
  await buildForRelease(packages)
  removeDir(dist)
  for (const folder of packages) console.log(relative(REPO_ROOT, await packPackage(folder, dist)))
}

await packAll().catch(fail)
