import { Card, Notice, Spinner, timesOf, useWatch, type CommandCardProps, type ToolCardProps } from '@dsh-confer/ui'
import type { RunResult } from '../wire.ts'
import { CancelButton, RunView, useRun } from './run-view.tsx'
import { useText } from './text.ts'

const START_MS = 10_000

/** The run of a tool call. `bare` is the host's result, if that is all there is. */
export function useToolRun(call: ToolCardProps) {
  const { sessionId, callId, result, sessionRunning } = call
  // The host keeps no meta after Stop or a crash, nor on DSH 0.1 for a call made from code.
  const meta = result?.meta as Partial<RunResult> | undefined
  const logged = meta?.branches && (meta as RunResult)
  const address = { sessionId, id: callId, ...timesOf(call) }
  // Only the store has a finding's lines, and the run that a rating is for.
  const isComplete = logged && !logged.changes && !logged.branches.some(({ packet }) => packet?.items?.length)
  const live = useRun(isComplete ? undefined : address, !result && sessionRunning)
  const run = live.value ?? logged
  return { address, live, run, bare: !run && (live.value === null || live.failure) ? result : undefined }
}

export function ToolCard(call: ToolCardProps) {
  const { args, result, sessionRunning } = call
  const t = useText()
  const { address, live, run, bare } = useToolRun(call)
  const waiting = !result && sessionRunning
  return (
    <Card
      title={t('title')}
      summary={typeof args.goal === 'string' ? args.goal : undefined}
      aside={waiting && !run && <Spinner />}
    >
      {run ? <RunView address={address} run={run} live={live} named /> : <PlainResult result={bare} />}
    </Card>
  )
}

export function CommandCard({ sessionId, commandId, args, result, startedAt, sessionRunning }: CommandCardProps) {
  const t = useText()
  const address = { sessionId, id: commandId }
  // A command that a crash cut short never gets a result, so only a fresh one is waited for.
  const live = useRun(address, !result && Date.now() - startedAt < START_MS)
  const { value: run, running } = live
  const [ofChanges, rest = args] = /^changes(?:\s+|$)(.*)/is.exec(args) ?? []
  useWatch(live, sessionRunning && (run?.delivery === 'queued' || Boolean(run?.changes?.findings.length)))
  return (
    <Card
      title={t(ofChanges ? 'changesTitle' : 'commandTitle')}
      summary={rest}
      aside={running && <CancelButton {...address} label={t('cancel')} />}
    >
      {run && <RunView address={address} run={run} live={live} />}
      {!run && (run === null || live.failure || result?.isError) && <PlainResult result={result} />}
      {run?.delivery && <div class="cf-hint">{t(run.delivery)}</div>}
    </Card>
  )
}

function PlainResult({ result }: Pick<CommandCardProps, 'result'>) {
  if (!result) return null
  return result.isError ? <Notice tone="error">{result.text}</Notice> : <p class="dl-plain">{result.text}</p>
}
