import { randomBytes } from 'node:crypto'
import { mkdirSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { removeDir, tempDir } from '@dsh-confer/testkit'
import { describe, expect, onTestFinished, test } from 'vitest'
import confirmed from '../../shared/core/src/host/confirmed-imports.json' with { type: 'json' }
import { typeProblems } from '../checks/consumer.ts'
import { manifestProblems } from '../checks/manifest.ts'
import { contentProblems } from '../checks/tarball.ts'

const RANGE = '>=0.1.0-rc.8 <0.3.0-0'
const LLM = '@deepseek-ai/dsh-llm'
const MANIFEST = {
  name: 'plugin',
  engines: { dsh: RANGE },
  peerDependencies: { [LLM]: RANGE },
  peerDependenciesMeta: { [LLM]: { optional: true } },
  dsh: { client: {} },
}

function folderWith(files) {
  const folder = tempDir()
  onTestFinished(() => removeDir(folder))
  for (const [path, text] of Object.entries(files).filter(([, content]) => content !== undefined)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true })
    writeFileSync(join(folder, path), text)
  }
  return folder
}

describe('the files of a tarball', () => {
  const names = 'package.json README.md LICENSE cordis.patch.yml icon.svg locale/en.json locale/zh.json'.split(' ')
  const SOUND = {
    ...Object.fromEntries([...names, 'lib/client.LICENSES.txt', 'lib/server.LICENSES.txt'].map((name) => [name, ''])),
    'lib/index.js': `import 'node:sqlite'; import * as llm from '${LLM}'; await import('./lazy-AAAAAAAA.js')`,
    'lib/lazy-AAAAAAAA.js': `import { LlmError as Failure } from '${LLM}'; export * from './chunk-BBBBBBBB.js'`,
    'lib/chunk-BBBBBBBB.js': '',
    'lib/client.history.js': '',
    'lib/client.js': 'var a=require("react"),b="require(\'in a string\')"',
  }

  test('pass when they are sound', () => {
    expect(contentProblems(folderWith(SOUND), MANIFEST)).toEqual([])
  })

  test.each([
    ['LICENSE', undefined, 'LICENSE is missing'],
    ['src/index.ts', '', 'src/index.ts is not needed'],
    ['lib/chunk-CCCCCCCC.js', '', 'is left from an earlier build'],
    ['lib/chunk-BBBBBBBB.js', `import { CallId as LlmError } from '${LLM}'`, `imports CallId from ${LLM}`],
    ['lib/chunk-BBBBBBBB.js', `export { deepFreeze } from '${LLM}'`, `imports deepFreeze from ${LLM}`],
    ['lib/chunk-BBBBBBBB.js', `await import('${LLM}/brand')`, `imports ${LLM}/brand, which is not in`],
    ['lib/chunk-BBBBBBBB.js', `import { defineTool } from '@deepseek-ai/dsh-tools'`, 'not a peer dependency'],
    ['lib/client.js', 'var a=require("react-dom")', 'requires react-dom'],
    ['lib/client.js', `"${randomBytes(46_000).toString('base64')}"`, 'must stay under 45000'],
  ])('fail for a bad %s (%#)', (file, text, problem) => {
    expect(contentProblems(folderWith({ ...SOUND, [file]: text }), MANIFEST)).toEqual([
      expect.stringContaining(problem),
    ])
  })
})

describe('a manifest', () => {
  test('passes when its ranges cover both host lines', () => {
    expect(manifestProblems(MANIFEST)).toEqual([])
  })

  test.each([
    [{ engines: { dsh: '^0.1.0-rc.8' } }, 'engines.dsh refuses DSH 0.2.1-rc.2'],
    [{ engines: undefined }, 'engines.dsh refuses DSH 0.1.0-rc.8'],
    [{ peerDependencies: { [LLM]: '>=0.1.0-rc.8 <0.3.0' } }, `${LLM} admits DSH 0.3.0-alpha.1`],
    [{ peerDependenciesMeta: {} }, `${LLM} must be an optional peer: the host supplies it`],
  ])('fails with %j', (change, problem) => {
    expect(manifestProblems({ ...MANIFEST, ...change })).toContain(problem)
  })
})

test('types that need the private core fail', () => {
  const exports = { '.': { types: './index.d.ts' } }
  const project = folderWith({
    'node_modules/plugin/package.json': JSON.stringify({ type: 'module', exports }),
    'node_modules/plugin/index.d.ts': `export { Config, apply } from '@dsh-confer/core'`,
  })
  const problems = typeProblems(project, [
    { name: 'plugin', exports, peerDependencies: { '@deepseek-ai/cordis': '*' } },
  ])
  expect(problems.join('\n')).toContain("Cannot find module '@dsh-confer/core'")
})

test.each(Object.entries(confirmed.server))('the pinned %s exports what the list says', async (module, names) => {
  expect(Object.keys(await import(module))).toEqual(expect.arrayContaining(names))
})
