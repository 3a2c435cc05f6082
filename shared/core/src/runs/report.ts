import { appendFileSync } from 'node:fs'
import { hasWebServer, isSubagent } from '../host/index.ts'
import { messageOf } from '../outcome/outcome.ts'
import type { Runtime } from '../plugin/runtime.ts'
import { maskSecrets } from '../text/index.ts'
import type { Run } from './run.ts'

const FAULTS = ['claims', 'findings', 'unchecked'] as const
const EXIT = { badSetting: 2, fault: 3 }

/** What scripts and the history are told of a run, beside what every run has. */
export interface RunReport {
  /** The question, or what was reviewed. */
  subject?: string
  advice?: string
  /** What the agent did that the user should know of, such as deleting a test. */
  warnings?: string[]
  /** There was nothing to do, as with an answer too short to review. */
  wasNotDue?: boolean
  claims?: { quote: string; kind: string; verdict: string }[]
  findings?: { text: string; severity?: string; path?: string; line?: number }[]
  /** What is wrong with the answer as it stands. */
  faults?: Partial<Record<(typeof FAULTS)[number], boolean>>
  /** A later run of the Turn about the same thing takes this one's place. */
  about?: string
}

/** Serves scripts: a line in `CONFER_REPORT` for each run that ends, and the exit code that `CONFER_FAIL_ON` asks for. */
export function reportForScripts(runtime: Runtime): (run: Run, report: RunReport) => void {
  const file = process.env.CONFER_REPORT?.trim()
  const failOn = process.env.CONFER_FAIL_ON?.toLowerCase().match(/[^\s,，]+/g) ?? []
  const judge = failOn.length > 0 ? failHeadlessRun(runtime, failOn) : undefined
  return (run, report) => {
    if (file) appendLine(runtime, file, run, report)
    judge?.(run, report)
  }
}

function appendLine(runtime: Runtime, file: string, run: Run, { claims = [], findings = [] }: RunReport): void {
  const { id, sessionId, turn, state, failure, startedAt, lastAt } = run
  const ids = { at: new Date(lastAt).toISOString(), plugin: runtime.name, runId: id, sessionId, turn }
  const cost = { tokens: runtime.ledger.tokensOfRun(id), ms: lastAt - startedAt }
  const line = JSON.stringify(
    { ...ids, state, cause: failure?.cause ?? null, claims, findings, ...cost },
    (_key, value) => (typeof value === 'string' ? maskSecrets(value) : (value as unknown)),
  )
  try {
    appendFileSync(file, `${line}\n`, { mode: 0o600 })
  } catch (error) {
    runtime.warn(`CONFER_REPORT cannot be written: ${messageOf(error)}`)
  }
}

function failHeadlessRun(runtime: Runtime, failOn: string[]): (run: Run, report: RunReport) => void {
  const unknown = failOn.find((word) => !FAULTS.some((fault) => fault === word))
  // A misspelt word must not let a build pass.
  if (unknown) runtime.warn(`CONFER_FAIL_ON has "${unknown}". It takes ${FAULTS.join(', ')}, with commas between.`)

  let lastTurn: { sessionId: string; faults: Map<string, string[]> } | undefined
  runtime.ctx.on('session/event', ({ id, header }, { type }) => {
    if (type !== 'turn/start' || isSubagent(header) || hasWebServer(runtime.ctx)) return
    lastTurn = { sessionId: id, faults: new Map() }
  })
  // It outlives the plugin, since the host unloads that before it exits.
  process.once('exit', (code) => {
    if (code !== 0 || !lastTurn) return
    const found = new Set([...lastTurn.faults.values()].flat())
    if (found.size > 0) runtime.log(`Failing for CONFER_FAIL_ON=${[...found].join(',')}.`)
    if (unknown || found.size > 0) process.exitCode = unknown ? EXIT.badSetting : EXIT.fault
  })
  return (run, { faults, about = run.id }) => {
    if (run.sessionId !== lastTurn?.sessionId) return
    lastTurn.faults.set(
      about,
      FAULTS.filter((fault) => faults?.[fault] && failOn.includes(fault)),
    )
  }
}
