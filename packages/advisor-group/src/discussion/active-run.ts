import type { Agent } from '@dsh-confer/core/host'
import type { Runtime } from '@dsh-confer/core/plugin'
import type { Router } from '@dsh-confer/providers'
import type { Config } from '../config/config.ts'
import type { Thread } from './prompts.ts'

/** All that a run works with while it runs. Advisors and the driver add their messages to `run` in place. */
export interface ActiveRun extends Thread {
  runtime: Runtime
  router: Router
  /** The Primary. */
  agent: Agent
  /** As it was at the start or the resume. */
  config: Config
  signal: AbortSignal
  /** Makes what has been said so far survive a crash. */
  checkpoint(): void
}
