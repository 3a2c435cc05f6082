import { readFileSync } from 'node:fs'
import { runInNewContext } from 'node:vm'
import { describe, expect, test } from 'vitest'
import { parse } from 'yaml'
import manifest from '../package.json' with { type: 'json' }
import { supersededGroups } from '../src/mount-once.ts'

const plugins = Object.keys(manifest.devDependencies).flatMap((name) => /^@dsh-confer\/(.+)/.exec(name)?.[1] ?? [])

function patchOf(folder) {
  return parse(readFileSync(new URL(`../../${folder}/cordis.patch.yml`, import.meta.url), 'utf8'), {
    logLevel: 'error',
  })
}

test.each(['all', ...plugins])('%s only inserts rows, so the host has no missing one to warn of', (folder) => {
  expect(patchOf(folder).map(Object.keys)).toEqual([['insert']])
})

describe.each(plugins)('%s', (plugin) => {
  const [single] = patchOf(plugin)[0].insert
  const all = patchOf('all')[0].insert.find(({ id }) => id === `${plugin}-all`)

  test('has the same rows in both bundles', () => {
    expect(all.config).toEqual(single.config)
  })

  test.each([
    ['alone', [single], []],
    ['before the meta-package', [single, all], [single.id]],
    ['after the meta-package', [all, single], [all.id]],
  ])('runs only its last group when it is %s', (_order, rows, superseded) => {
    const loader = { entries: () => rows.map((options) => ({ options })) }
    expect(
      supersededGroups(
        rows.map(({ id }) => id),
        plugins,
      ),
    ).toEqual(superseded)
    expect(runInNewContext(single.disabled, { loader })).toBe(superseded.includes(single.id))
  })
})
