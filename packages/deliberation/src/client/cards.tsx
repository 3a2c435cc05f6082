import { Card, Notice, Spinner, timesOf, useWatch, type CommandCardProps, type ToolCardProps } from '@dsh-confer/ui'
import type { Deliberation } from '../wire.ts'
import { CancelButton, RunView, useRun } from './run-view.tsx'
import { useText } from './text.ts'

const START_MS = 10_000

/** The branches of a tool call. `bare` is the host's result, if that is all there is. */
export function useBranches(call: ToolCardProps) {
  const { sessionId, callId, result, sessionRunning } = call
  // The host keeps no meta after Stop or a crash, nor on DSH 0.1 for a call made from code.
  const logged = (result?.meta as Partial<Deliberation> | undefined)?.branches
  const live = useRun(logged ? undefined : { sessionId, id: callId, ...timesOf(call) }, !result && sessionRunning)
  const branches = logged ?? live.value?.branches
  return { branches, bare: !branches && (live.value === null || live.failure) ? result : undefined }
}

export function ToolCard(call: ToolCardProps) {
  const { sessionId, args, result, sessionRunning } = call
  const t = useText()
  const { branches, bare } = useBranches(call)
  const waiting = !result && sessionRunning
  return (
    <Card
      title={t('title')}
      summary={typeof args.goal === 'string' ? args.goal : undefined}
      aside={waiting && !branches && <Spinner />}
    >
      {branches ? <RunView sessionId={sessionId} branches={branches} named /> : <PlainResult result={bare} />}
    </Card>
  )
}

export function CommandCard({ sessionId, commandId, args, result, startedAt, sessionRunning }: CommandCardProps) {
  const t = useText()
  const address = { sessionId, id: commandId }
  // A command that a crash cut short never gets a result, so only a fresh one is waited for.
  const live = useRun(address, !result && Date.now() - startedAt < START_MS)
  const { value: run, running } = live
  useWatch(live, sessionRunning && run?.delivery === 'queued')
  return (
    <Card title={t('commandTitle')} summary={args} aside={running && <CancelButton {...address} label={t('cancel')} />}>
      {run ? <RunView sessionId={sessionId} branches={run.branches} /> : <PlainResult result={result} />}
      {run?.delivery && <div class="cf-hint">{t(run.delivery)}</div>}
    </Card>
  )
}

function PlainResult({ result }: Pick<CommandCardProps, 'result'>) {
  if (!result) return null
  return result.isError ? <Notice tone="error">{result.text}</Notice> : <p class="dl-plain">{result.text}</p>
}
