import { Markdown, MessageRow, RunLine, useLanguage } from '@dsh-confer/ui'
import type { LineProps, MessageProps, ToolCardProps } from '@dsh-confer/ui'
import type { Branch } from '../wire.ts'
import { ToolCard, useBranches } from './cards.tsx'
import { MOST_PRESSING_FIRST } from './findings.tsx'
import { useFindingCount, useText } from './text.ts'

const FINDINGS_SHOWN = 3

const findingsOf = (branches: Branch[]) => branches.flatMap(({ packet }) => packet?.items ?? [])
const hasFailed = ({ stopReason }: Branch) => ![undefined, 'completed', 'aborted'].includes(stopReason)

/** What shows without a click: the most pressing findings, and why a branch gave none. */
export function useNotes(branches: Branch[] = [], named = false): LineProps['notes'] {
  const t = useText()
  const language = useLanguage()
  const findings = findingsOf(branches)
  const ranked = MOST_PRESSING_FIRST.flatMap((kind) => findings.filter((finding) => finding.kind === kind))
  const failures = branches.filter(hasFailed).map(({ label, stopReason, diagnostic, progress }) => {
    const cause = stopReason && stopReason !== 'completed' && t(stopReason)
    return [named && label, cause, progress.why?.[language] ?? diagnostic].filter(Boolean).join(' · ')
  })
  return [
    ...ranked.slice(0, FINDINGS_SHOWN).map(({ content }) => <Markdown text={content} />),
    ranked.length > FINDINGS_SHOWN && t('more', { count: ranked.length - FINDINGS_SHOWN }),
    ...failures,
  ]
}

export function ToolLine(call: ToolCardProps) {
  const t = useText()
  const findingCount = useFindingCount()
  const { branches, bare } = useBranches(call)
  const notes = useNotes(branches, true)
  if (!branches && !bare) return null

  const all = branches ?? []
  const findings = findingsOf(all).length
  const failed = all.filter(hasFailed).length
  const stopped = all.some(({ stopReason }) => stopReason === 'aborted')
  const isClear = all.length > 0 && all.every(({ packet }) => packet) && findings === 0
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
  return <MessageRow senders={[{ from: t(data?.automatic ? 'automaticTitle' : 'title'), line }]} text={text} />
}
