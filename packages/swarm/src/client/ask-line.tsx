import { RunLine, useLanguage, type LineProps, type ToolCardProps } from '@dsh-confer/ui'
import { AskCard } from './ask-card.tsx'
import { PROBLEMS } from './problems.ts'
import { useText } from './text.ts'
import { useAsks } from './use-asks.ts'

export function AskLine(call: ToolCardProps) {
  const t = useText()
  const language = useLanguage()
  const { meta, asks, expired, bare, disconnected } = useAsks(call)
  if (!meta && !bare && asks.length === 0) return null

  const waiting = !expired && asks.some(({ state }) => state === 'waiting')
  const answered = asks.filter(({ state }) => state === 'done').length
  // Asking nobody in particular is how the agent looks for candidates.
  const isSearch = meta?.refusal?.error === 'target-unspecified' && meta.sessions?.length
  const notes = [
    meta?.refusal && !isSearch && PROBLEMS[meta.refusal.error][language],
    meta?.refusal && !isSearch && meta.sessions?.map(({ name }) => name).join(', '),
    ...asks.map(({ targetName, error, note, noteZh }) => {
      const why = error === 'no-answer' && (language === 'zh' ? noteZh : note)
      return error && error !== 'withdrawn' && `${targetName}: ${why || PROBLEMS[error][language]}`
    }),
    ...(meta?.skipped ?? []).map((skip) => `${t('skipped', skip)} ${PROBLEMS[skip.error][language]}`),
    bare?.isError && bare.text,
    disconnected && t('disconnected'),
  ].filter(Boolean)

  const names = asks.flatMap(({ targetName }, index) => [index > 0 && t('comma'), <em>{targetName}</em>])
  const count = t('answeredCount', { answered, asked: asks.length })
  const standing = asks.length > 1 ? count : waiting ? t('waiting') : asks[0]?.error === 'withdrawn' && t('withdrawn')
  const unasked = isSearch ? t('searched') : t(meta ? 'noneAsked' : 'ask_session')
  const tone: LineProps['tone'] = waiting && !disconnected ? 'busy' : notes.length > 0 ? 'warning' : 'neutral'
  // The agent never got these answers, so they are nowhere else on the page.
  const unrelayed = call.result?.isError && asks.some(({ answer }) => answer)
  return (
    <RunLine
      label={asks.length > 0 ? [t('asked'), ' ', names, standing && ` · ${standing}`] : unasked}
      tone={tone}
      notes={notes}
      open={unrelayed}
    >
      <AskCard {...call} />
    </RunLine>
  )
}
