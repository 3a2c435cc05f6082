import { Markdown, MessageRow, RunLine, useLanguage, useWatch } from '@dsh-confer/ui'
import type { LineProps, MessageProps, ToolCardProps } from '@dsh-confer/ui'
import type { Branch, RunResult } from '../wire.ts'
import { ToolCard, useToolRun } from './cards.tsx'
import { useChangeText } from './change-text.ts'
import { MOST_PRESSING_FIRST } from './findings.tsx'
import { LineFindingNote } from './line-finding.tsx'
import { useFindingCount, useText } from './text.ts'

const FINDINGS_SHOWN = 3

const findingsOf = (branches: Branch[]) => branches.flatMap(({ packet }) => packet?.items ?? [])
const hasFailed = ({ stopReason }: Branch) => ![undefined, 'completed', 'aborted'].includes(stopReason)

/** What shows without a click: the most pressing findings, and why a branch gave none. */
export function useNotes(run: RunResult | null | undefined, named = false): LineProps['notes'] {
  const t = useText()
  const ofChanges = useChangeText()
  const { branches = [], changes } = run ?? {}
  const language = useLanguage()
  const findings = findingsOf(branches)
  const ranked = MOST_PRESSING_FIRST.flatMap((kind) => findings.filter((finding) => finding.kind === kind))
  const all = [
    ...(changes?.findings.map((finding) => <LineFindingNote {...finding} />) ?? []),
    ...ranked.map(({ content }) => <Markdown text={content} />),
  ]
  const failures = branches.filter(hasFailed).map(({ label, stopReason, diagnostic, progress }) => {
    const cause = stopReason && stopReason !== 'completed' && t(stopReason)
    return [named && label, cause, progress.why?.[language] ?? diagnostic].filter(Boolean).join(' · ')
  })
  return [
    ...all.slice(0, FINDINGS_SHOWN),
    all.length > FINDINGS_SHOWN && t('more', { count: all.length - FINDINGS_SHOWN }),
    changes?.hasGaps && ofChanges('notReviewed', { count: changes.skipped.length }),
    ...failures,
  ]
}

export function ToolLine(call: ToolCardProps) {
  const t = useText()
  const findingCount = useFindingCount()
  const { run, live, bare } = useToolRun(call)
  const notes = useNotes(run, true)
  useWatch(live, call.sessionRunning)
  if (!run && !bare) return null

  const all = run?.branches ?? []
  const findings = findingsOf(all).length + (run?.changes?.findings.length ?? 0)
  const failed = all.filter(hasFailed).length
  const stopped = all.some(({ stopReason }) => stopReason === 'aborted')
  const isClear = all.length > 0 && all.every(({ stopReason }) => stopReason === 'completed') && findings === 0
  const label = [
    t('title'),
    findings > 0 && findingCount(findings),
    isClear && t('nothingToAdd'),
    failed > 0 && t('branchesFailed', { failed, count: all.length }),
    stopped && t('aborted'),
    bare?.isError && t('error'),
  ]
  const tone = failed > 0 || bare?.isError ? 'warning' : findings > 0 ? 'info' : isClear ? 'success' : 'neutral'
  return (
    <RunLine label={label.filter(Boolean).join(' · ')} tone={tone} notes={bare?.isError ? [bare.text] : notes}>
      <ToolCard {...call} />
    </RunLine>
  )
}

/** The summary of a review without findings, and of every older one. */
const PLAIN_SUMMARIES = ['Automatic review', 'Review of the last turn']

/** A review as it went to the agent, or the reminder that a branch gets. */
export function ReviewMessage({ text, summary, data }: MessageProps) {
  const t = useText()
  const line = PLAIN_SUMMARIES.includes(summary) ? undefined : summary
  const from = data?.fix ? 'fixTitle' : data?.automatic ? 'automaticTitle' : 'title'
  return <MessageRow senders={[{ from: t(from), line }]} text={text} />
}
