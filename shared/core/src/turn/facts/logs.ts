import { posix } from 'node:path'
import { checkOf, type Program } from '../checks/outcome.ts'
import { readingOf, summaryLinesOf } from '../checks/output.ts'
import type { Check } from '../checks/types.ts'
import type { MarkEntry } from './marks.ts'

const PRINTS_FILE = /^(?:cat|tail|head|[ef]?grep|rg|Get-Content)$/
const LOG = /\.(?:log|out|output)$/

/** Checks whose output went to a file. Their result is known once the agent reads that file. */
export class Logs {
  readonly #byName = new Map<string, { check: Check; program: Program }>()

  note(check: Check, program: Program): void {
    for (const { path, appends } of program.outputs) {
      // A file that is appended to also holds earlier runs.
      if (!appends && !path.startsWith('/dev/')) this.#byName.set(posix.basename(path), { check, program })
    }
  }

  /** Settles the check whose log this line prints. A log of passing tests from elsewhere is a run that we did not see. */
  read(programs: readonly Program[], output: string): MarkEntry[] {
    const printed = programs.flatMap((reader) =>
      PRINTS_FILE.test(reader.words[0] ?? '')
        ? reader.words
            .map((word) => posix.basename(word))
            .filter((name) => this.#byName.has(name) || LOG.test(name))
            .map((name) => ({ reader, name }))
        : [],
    )
    const [first] = printed
    if (!first) return []
    const summaries = summaryLinesOf(output)
    const logged = this.#byName.get(first.name)
    if (!logged) return readingOf(summaries, 'tests').says === 'passed' ? [{ type: 'unseen' }] : []

    const { check, program } = logged
    if (check.outcome === 'unknown' && printed.every(({ name }) => name === first.name)) {
      const filters = [first.reader.words[0] ?? '', ...first.reader.filters]
      const reread = { ...program, filters, decidesExit: false }
      Object.assign(check, checkOf(reread, check.kind, { programs: [reread], summaries, exitCode: 0 }))
    }
    return []
  }
}
