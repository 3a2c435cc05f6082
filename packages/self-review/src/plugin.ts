import type { History } from '@dsh-confer/core/history'
import type { PluginParts } from '@dsh-confer/core/plugin'
import type { Config } from './config.ts'
import type { AnswerParts } from './release/answer.ts'
import type { Switches } from './release/switches.ts'
import type { Reviewer } from './review/reviewer.ts'

/** The parts that the command and the routes work with. */
export interface Plugin extends PluginParts<Config>, AnswerParts {
  checker: Reviewer
  switches: Switches
  history: History
}
