import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { delimiter, dirname, join } from 'node:path'
import { removeDir, tempDir } from '@dsh-confer/testkit'
import { REPO_ROOT } from '@dsh-confer/testkit/host'
import { expect, onTestFinished, test } from 'vitest'
import { parseOptions } from '../install/options.ts'
import { ownDshPlugin } from '../install/own-dsh.ts'
import { profileFile } from '../install/profile.ts'
import { restoreSettings, setSettingsAside } from '../install/settings.ts'

const KNOWN = ['self-review', 'swarm']

test.each([
  [[], { action: 'install', names: KNOWN, profiles: ['web'] }],
  [['all', 'swarm'], { action: 'install', names: ['all', 'swarm'], profiles: ['web'] }],
  [['--remove'], { action: 'remove', names: [], profiles: ['web'] }],
  [
    ['@dsh-confer/swarm', '--profile', 'web', '--profile=headless'],
    { action: 'install', names: ['swarm'], profiles: ['web', 'headless'] },
  ],
  [['--help'], 'help'],
])('reads %j', (args, options) => {
  expect(parseOptions(args, KNOWN, {})).toEqual(options)
})

test.each([
  [['swam'], {}, 'There is no plugin "swam". Choose from: self-review, swarm, all.'],
  [['--profile', '../web'], {}, '--profile needs a name'],
  [['--profile', ''], {}, '--profile needs a name'],
  [[], { npm_config_profile: 'headless' }, 'Put options after --'],
  [['all'], { npm_config_remove: 'true' }, 'Put options after --'],
])('refuses %j with %j', (args, env, message) => {
  expect(() => parseOptions(args, KNOWN, env)).toThrow(message)
})

function scratchFolder() {
  const folder = tempDir()
  onTestFinished(() => removeDir(folder))
  return folder
}

test("takes a dsh from any folder on PATH but this checkout's", () => {
  const ours = join(REPO_ROOT, 'node_modules', '.bin')
  const theirs = join(scratchFolder(), 'node_modules', '.bin')
  mkdirSync(theirs, { recursive: true })
  for (const file of ['dsh', 'dsh.cmd']) writeFileSync(join(theirs, file), '', { mode: 0o755 })

  expect(() => ownDshPlugin({ PATH: ours })).toThrow('There is no dsh on your PATH')
  expect(() => ownDshPlugin({ PATH: ours + delimiter + theirs })).not.toThrow()
  expect(() => ownDshPlugin({ PATH: ours, DSH_BIN: join(ours, 'dsh') })).not.toThrow()
  expect(() => ownDshPlugin({ PATH: ours, DSH_BIN: 'missing.js' })).toThrow('DSH_BIN is "missing.js"')
})

test("sets a removed plugin's rows aside and brings them back, as they were written", () => {
  const target = { home: scratchFolder(), profile: 'web' }
  const patch = profileFile(target, 'cordis.patch.yml')
  const swarm = '# Only at work.\n- id: swarm\n  disabled: !!js process.env.AT_HOME\n'
  const others = '- id: locale\n  config: { preference: zh }\n- id: self-review\n  disabled: true\n'
  mkdirSync(dirname(patch), { recursive: true })
  writeFileSync(patch, others + swarm)

  expect(setSettingsAside(target, ['deliberation'], [])).toBeUndefined()
  const aside = setSettingsAside(target, ['swarm'], [])
  expect(readFileSync(patch, 'utf8')).toBe(others)

  restoreSettings(target, ['swarm', 'self-review'])
  expect(readFileSync(patch, 'utf8')).toBe(swarm + others)
  expect(existsSync(aside)).toBe(false)
})

test("leaves the advisors' row to a swarm that takes its private sessions from there", () => {
  const target = { home: scratchFolder(), profile: 'web' }
  const patch = profileFile(target, 'cordis.patch.yml')
  mkdirSync(dirname(patch), { recursive: true })
  writeFileSync(patch, '- { id: dsh-advisor-group, config: { swarm: { routingExclude: [salary] } } }')

  expect(setSettingsAside(target, ['advisor-group'], ['swarm'])).toBeUndefined()
  expect(setSettingsAside(target, ['advisor-group'], [])).toContain('confer-removed')
})
