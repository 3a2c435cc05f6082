import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { pick } from '../random.ts'
import { PLUGINS } from '../suite.ts'
import type { StoreFault } from './probe.ts'
import type { Trial } from './trial.ts'

type Phase = (trial: Trial, tasks: number) => Promise<void>

const SETTINGS: [row: string, ...values: object[]][] = [
  ['self-review', { mode: 'observe' }, { mode: 'hold' }, { enabled: false }, { enabled: true }],
  [
    'tool-deliberation',
    { autoReview: { enabled: true } },
    { autoReview: { enabled: false } },
    { overflow: 'condense' },
  ],
  [
    'dsh-advisor-group',
    { discussion: { advisorTools: 'off' } },
    { discussion: { advisorTools: 'readonly' } },
    { enabled: false },
    { enabled: true },
  ],
  ['swarm', { defaultVia: 'copy' }, { deliverBack: false }, { enabled: false }, { enabled: true }],
]

async function disturbing(trial: Trial, tasks: number, everyMs: number, disturb: () => Promise<void>): Promise<void> {
  const running = trial.runTasks(tasks).then(() => true)
  do await disturb()
  while (!(await Promise.race([running, sleep(everyMs, false)])))
}

async function changingSettings(trial: Trial, tasks: number): Promise<void> {
  await disturbing(trial, tasks, 300, async () => {
    const [row, ...values] = pick(trial.random, SETTINGS)
    await trial.host.rpc.updateSettings(row, pick(trial.random, values))
    trial.count('settings change')
  })
  await trial.restoreSettings()
}

function reloading(trial: Trial, tasks: number): Promise<void> {
  return disturbing(trial, tasks, 1000, async () => {
    await trial.probe(`reload/${pick(trial.random, PLUGINS)}`)
    trial.count('plugin reload')
  })
}

function withStore(fault: StoreFault): Phase {
  return async (trial, tasks) => {
    await trial.probe(`store/${fault}`)
    await trial.runTasks(tasks)
    await trial.quiet()
    await trial.probe('store/none')
    trial.count(`store: ${fault}`)
  }
}

async function killed(trial: Trial, tasks: number): Promise<void> {
  await trial.runTasks(tasks, 'kill')
  await trial.host.start()
}

async function withDamagedStores(trial: Trial, tasks: number): Promise<void> {
  const { host } = trial
  const folder = join(host.home, 'storages/confer')
  const rubbish = Buffer.alloc(8192, 'not a database ')
  await trial.quiet()
  await host.stop()
  const files = readdirSync(folder)
    .filter((name) => name.endsWith('.sqlite'))
    .map((name) => join(folder, name))
  for (const file of files) writeFileSync(file, rubbish)
  await host.start()
  await trial.runTasks(tasks)
  await trial.quiet()
  await host.stop()
  for (const file of files) if (!readFileSync(file).equals(rubbish)) trial.problems.push(`${file} was not left intact.`)
  rmSync(folder, { recursive: true })
  await host.start()
  trial.count('store: damaged')
}

export type Stretch = [name: string, phase: Phase]

/** These lose what the plugins hold in memory, so they come first. Side calls fail and Stop arrives in every stretch. */
export const RESTARTING: Stretch[] = [
  [
    'damaged stores',
    async (trial, tasks) => {
      await trial.runTasks(Math.floor(tasks / 2))
      await withDamagedStores(trial, Math.ceil(tasks / 2))
    },
  ],
  ['kill -9', killed],
  ['reloading plugins', reloading],
]

const PLAIN: Stretch = ['sound stores and fixed settings', (trial, tasks) => trial.runTasks(tasks)]

/** Memory is weighed after each of these. */
export const STEADY: Stretch[] = [
  ['changing settings', changingSettings],
  ['read-only stores', withStore('read-only')],
  ['full stores', withStore('full')],
  ...Array.from({ length: 4 }, () => PLAIN),
]
