import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { execa } from 'execa'
import { expect } from 'vitest'

export const ALL = '@dsh-confer/all'
export const SINGLE = '@dsh-confer/self-review'

const DRAFT = `Seven crates of six bottles make 41 bottles. ${'That is the whole order, with nothing left over. '.repeat(2)}`
const CORRECTED = DRAFT.replace('41', '42').trim()
const VERDICT = JSON.stringify({
  verdict: 'fix',
  edits: [{ find: '41 bottles', replace: '42 bottles', reason: '7 × 6 is 42.' }],
})

export function bundlesIn(host, profile) {
  const manifest = JSON.parse(readFileSync(join(host.home, 'profiles', profile, 'package.json'), 'utf8'))
  return manifest.dsh.profile.bundles.filter((name) => name.startsWith('@dsh-confer/'))
}

/** The composed profile, which must draw no warning. */
export async function quietDump(host, profile, ...args) {
  const { command } = (await host.dsh()).options
  const { stdout, stderr } = await execa(
    command.file,
    [...command.args, '--profile', profile, ...args, '--dump-config'],
    {
      env: { DSH_HOME: host.home },
    },
  )
  expect(stderr).toBe('')
  return stdout
}

const askHeadless = async (host, task) => (await host.headless(task)).stdout

/** An answer is corrected, by a self-review that is mounted exactly once. Returns the Primary's request. */
export async function expectOneCorrection(host, ask = askHeadless) {
  const isReview = ({ toolNames }) => toolNames.length === 0
  host.model.use((request) => (isReview(request) ? VERDICT : DRAFT))
  expect(await ask(host, 'How many bottles?')).toContain(CORRECTED)
  expect(host.model.requests.filter(isReview)).toHaveLength(1)
  return host.model.requests[0]
}
