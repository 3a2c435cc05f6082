import { Badge, Card, Notice, Spinner, useLanguage, type ToolCardProps } from '@dsh-confer/ui'
import type { CardMeta } from '../wire.ts'
import { AskEntry } from './ask-entry.tsx'
import { Problem } from './problem.tsx'
import { PROBLEMS } from './problems.ts'
import { SessionList } from './session-list.tsx'
import { useText } from './text.ts'
import { useAsks } from './use-asks.ts'

type AskTool = 'ask_session' | 'ask_sessions' | 'ask_result'

export function AskCard(call: ToolCardProps) {
  const { toolName, args, result, sessionRunning } = call
  const t = useText()
  const { meta, asks, isLive, disconnected, expired, bare } = useAsks(call)
  const busy = !result && sessionRunning
  const notAsked = meta && toolName !== 'ask_result' && asks.length === 0
  return (
    <Card
      title={t(toolName as AskTool)}
      summary={typeof args.question === 'string' ? args.question : undefined}
      aside={notAsked ? <Badge>{t('notAsked')}</Badge> : busy && asks.length === 0 && <Spinner label={t('sending')} />}
    >
      {meta && <Refused {...meta} />}
      {expired && <Notice>{t('expired')}</Notice>}
      {!expired &&
        asks.map((ask) => (
          <AskEntry key={ask.askId} ask={ask} live={isLive} withQuestion={toolName === 'ask_result'} />
        ))}
      {meta?.skipped?.map((skip) => (
        <Problem {...skip} lead={t('skipped', skip)} />
      ))}
      {meta?.skipped && meta.sessions && <SessionList sessions={meta.sessions} />}
      {toolName === 'ask_result' && meta?.asks?.length === 0 && <div class="cf-hint">{t('noAsks')}</div>}
      {bare && <div class={bare.isError ? 'cf-error' : 'sw-plain'}>{bare.text}</div>}
      {disconnected && <Notice tone="warning">{t('disconnected')}</Notice>}
    </Card>
  )
}

function Refused({ refusal, sessions = [] }: CardMeta) {
  const t = useText()
  const language = useLanguage()
  if (!refusal) return null
  if (sessions.length === 0) return <Problem {...refusal} />
  return (
    <>
      <div class="cf-hint">
        {refusal.error === 'target-unspecified' ? t('mayKnow') : PROBLEMS[refusal.error][language]}
      </div>
      <SessionList sessions={sessions} />
    </>
  )
}
