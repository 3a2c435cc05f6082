import type { Message, RunView } from '../../wire.ts'
import type { Facts } from './facts.ts'

const list = (items: string[]) => items.map((item) => `- ${item.replaceAll('\n', ' ')}`).join('\n')

export function startsRound(messages: Message[], index: number): boolean {
  return messages[index]?.kind !== 'synthesis' && messages[index]?.round !== messages[index - 1]?.round
}

export function endsRanking(messages: Message[], index: number): boolean {
  return index === messages.findLastIndex(({ kind }) => kind === 'ballot')
}

/** The chat without thinking, tool output and the text of files. */
export function asMarkdown(run: RunView, messages: Message[], facts: Facts): string {
  const { t } = facts
  const blocks = messages.flatMap((message, index) => {
    const { kind, text, problem, state, receipts = [] } = message
    return [
      startsRound(messages, index) && `## ${facts.round(message)}`,
      `${kind === 'synthesis' ? '##' : '###'} ${facts.speaker(message, run)}`,
      facts.labels(message, run),
      text,
      list(receipts.map(facts.receipt)),
      problem && `> ${t(troubleOf(message))}: ${facts.problem(problem)}`,
      state === 'stopped' && `> ${t('stoppedHere')}`,
      endsRanking(messages, index) && list(facts.standings(run)),
    ]
  })
  const files = run.attachments.length > 0 && `${facts.sentTo(run)}\n\n${list(run.attachments.map(facts.file))}`
  const context = run.context && `## ${t('context')}\n\n${run.context}`
  return [`# ${t('title')}`, run.question, facts.headCount(run), files, context, ...blocks].filter(Boolean).join('\n\n')
}

export function troubleOf({ kind, text }: Message) {
  return kind === 'ballot' ? 'notCounted' : text ? 'truncated' : 'noAnswer'
}
