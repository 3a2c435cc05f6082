import { cpSync, readFileSync, writeFileSync } from 'node:fs'
import { basename, join } from 'node:path'
import type { Options } from 'tsup'

const readManifest = (folder: string) => JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'))

/** The package carries the plugins, because a dependency on them could only be met by a registry. */
function copyPlugin(plugin: string): void {
  const [source, copy] = [join('..', plugin), join('lib/plugins', plugin)]
  for (const path of ['lib', 'locale', 'icon.svg']) cpSync(join(source, path), join(copy, path), { recursive: true })
  const { name, version, description, license, type, exports, peerDependencies, engines, dsh } = readManifest(source)
  const about = { name, version, description, license }
  const manifest = { ...about, type, exports, peerDependencies, engines, dsh: { client: dsh.client } }
  writeFileSync(join(copy, 'package.json'), JSON.stringify(manifest, undefined, 2))
}

export default {
  entry: ['src/index.ts'],
  outDir: 'lib',
  format: 'esm',
  target: 'node22',
  clean: true,
  removeNodeProtocol: false,
  async onSuccess() {
    const plugins = Object.keys(readManifest('.').devDependencies).filter((name) => name.startsWith('@dsh-confer/'))
    for (const name of plugins) copyPlugin(basename(name))
  },
} satisfies Options
