import { mkdirSync, rmSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { removeDir, tempDir } from '@dsh-confer/testkit'
import { execaSync } from 'execa'
import { afterEach, beforeEach, expect, test } from 'vitest'
import { missingChangesets } from '../checks/changesets.ts'

const BUNDLES = { server: ['core'], both: ['core', 'ui'] }
let root

function git(...args) {
  const identity = ['user.name=test', 'user.email=test@example.invalid', 'commit.gpgsign=false']
  execaSync('git', [...identity.flatMap((setting) => ['-c', setting]), ...args], { cwd: root })
}

function write(path, text) {
  mkdirSync(dirname(join(root, path)), { recursive: true })
  writeFileSync(join(root, path), text)
}

function commit() {
  git('add', '.')
  git('commit', '--message', 'A change')
}

function setVersion(name, version) {
  const devDependencies = Object.fromEntries(BUNDLES[name].map((shared) => [`@dsh-confer/${shared}`, 'workspace:*']))
  write(`packages/${name}/package.json`, JSON.stringify({ name, version, devDependencies }, undefined, 2))
}

function writeChangeset(file, ...names) {
  write(`.changeset/${file}.md`, `---\n${names.map((name) => `'${name}': patch\n`).join('')}---\n\nA change.\n`)
}

function release() {
  for (const name of Object.keys(BUNDLES)) setVersion(name, '0.1.0')
  commit()
}

const missing = (since) => missingChangesets(root, since).map((line) => line.split(' ')[0])

beforeEach(() => {
  root = tempDir()
  git('init', '--initial-branch=main')
  for (const shared of ['core', 'ui']) {
    write(`shared/${shared}/package.json`, JSON.stringify({ name: `@dsh-confer/${shared}`, private: true }))
    write(`shared/${shared}/src/index.ts`, 'first')
  }
  for (const name of Object.keys(BUNDLES)) setVersion(name, '0.0.0')
  commit()
})
afterEach(() => removeDir(root))

test('a package that was never released needs a changeset', () => {
  writeChangeset('first', 'server')
  expect(missing()).toEqual(['both'])
})

test('a change to core needs a changeset for every plugin, with no remote and no base', () => {
  release()
  write('shared/core/src/index.ts', 'second')
  commit()
  expect(missingChangesets(root)[0]).toBe(
    'both needs a changeset: it ships shared/core/src/index.ts, which has changed.',
  )
  writeChangeset('core-only', '@dsh-confer/core')
  expect(missing()).toEqual(['both', 'server'])
  writeChangeset('plugins', 'server', 'both')
  expect(missing()).toEqual([])
})

test('a change to ui, even a new file not yet committed, concerns only the plugins that bundle it', () => {
  release()
  write('shared/ui/src/new.ts', 'new')
  expect(missing()).toEqual(['both'])
})

test("a plugin's own source needs one, and tests need none", () => {
  release()
  write('shared/core/tests/a.test.ts', 'new')
  write('packages/server/src/index.ts', 'new')
  expect(missing()).toEqual(['server'])
})

test('a package that carries a plugin needs one whenever that plugin does', () => {
  const manifest = { name: 'carrier', version: '0.1.0', devDependencies: { both: 'workspace:*' } }
  write('packages/carrier/package.json', JSON.stringify(manifest, undefined, 2))
  release()
  write('shared/ui/src/index.ts', 'second')
  expect(missing()).toEqual(['both', 'carrier'])
})

test('a release passes before and after its commit, for the packages that it releases', () => {
  release()
  write('shared/core/src/index.ts', 'second')
  writeChangeset('fix', 'server', 'both')
  commit()
  rmSync(join(root, '.changeset/fix.md'))
  setVersion('server', '0.1.1')
  expect(missing()).toEqual(['both'])
  setVersion('both', '0.1.1')
  expect(missing()).toEqual([])
  commit()
  expect(missing()).toEqual([])
  expect(missing('HEAD~1')).toEqual([])
})

test("a branch cannot lean on another change's changeset", () => {
  release()
  writeChangeset('earlier', 'server', 'both')
  commit()
  git('switch', '--create', 'branch')
  write('shared/ui/src/index.ts', 'second')
  commit()
  expect(missing()).toEqual([])
  expect(missing('main')).toEqual(['both'])
  writeChangeset('own', 'both')
  expect(missing('main')).toEqual([])
})
