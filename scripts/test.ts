import { findDsh, REPO_ROOT } from '@dsh-confer/launcher'
import { execa } from 'execa'
import { fail } from './fail.ts'

const TURBO = ['run', 'test', 'test:e2e', 'test:soak', '--concurrency=3', '--continue=dependencies-successful']

/** Installs DSH 0.2 once, before the suites that share it. Only a developer's machine may do without it. */
async function chooseHost({ DSH_BIN, CONFER_DSH, CI }: NodeJS.ProcessEnv): Promise<NodeJS.ProcessEnv> {
  if (DSH_BIN || CONFER_DSH) return {}
  try {
    await findDsh('0.2')
    return {}
  } catch (error) {
    if (CI === 'true') throw error
    console.error(`Running every test on DSH 0.1.0-rc.8. ${(error as Error).message}`)
    return { CONFER_DSH: '0.1' }
  }
}

async function test(): Promise<void> {
  const { exitCode = 1 } = await execa('turbo', [...TURBO, ...process.argv.slice(2)], {
    cwd: REPO_ROOT,
    env: await chooseHost(process.env),
    preferLocal: true,
    stdio: 'inherit',
    reject: false,
  })
  process.exitCode = exitCode
}

await test().catch(fail)
