import { mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { linkPlugin } from '../src/link.ts'

const CARRIED = 'all/lib/plugins/swarm'
const NAMED = 'profile/node_modules/@dsh-confer/swarm'
const ELSEWHERE = 'checkout/all/lib/plugins/swarm'

test.each([
  { found: 'nothing', expected: CARRIED },
  { found: 'its own link', linkTo: CARRIED, expected: CARRIED },
  { found: 'a link to another installation', folder: ELSEWHERE, linkTo: ELSEWHERE, expected: CARRIED },
  { found: 'a link to one that is gone', linkTo: ELSEWHERE, expected: CARRIED },
  { found: 'the single package', folder: NAMED, expected: NAMED },
  {
    found: 'a link to the single package',
    folder: 'checkout/swarm',
    linkTo: 'checkout/swarm',
    expected: 'checkout/swarm',
  },
])('where the profile has $found, the name leads to $expected', ({ folder = CARRIED, linkTo, expected }) => {
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'confer-')))
  onTestFinished(() => rmSync(root, { recursive: true }))
  for (const path of [CARRIED, dirname(NAMED), folder]) mkdirSync(join(root, path), { recursive: true })
  if (linkTo) symlinkSync(join(root, linkTo), join(root, NAMED), 'junction')

  linkPlugin(join(root, CARRIED), join(root, 'profile'))
  expect(realpathSync(join(root, NAMED))).toBe(join(root, expected))
})
