import { Disclosure } from '@dsh-confer/ui'
import { Fragment } from 'preact'
import type { Message, RunView } from '../../wire.ts'
import { Bubble, Timestamp } from './bubble.tsx'
import { useFacts } from './facts.ts'
import { endsRanking, startsRound } from './markdown-copy.ts'

interface ChatProps {
  run: RunView
  messages: Message[]
  showTimestamps: boolean
}

export function Chat({ run, messages, showTimestamps }: ChatProps) {
  const facts = useFacts()
  const { t } = facts
  return (
    <div class="ag-chat" tabIndex={0} role="group" aria-label={run.question.slice(0, 80)}>
      <div class="ag-messages">
        <article class="ag-message" data-kind="question">
          <div class="ag-speech">
            <header class="ag-byline">
              <b>{t('question')}</b>
              {showTimestamps && <Timestamp at={run.startedAt} />}
            </header>
            <div class="ag-bubble">
              <div class="ag-plain">{run.question}</div>
              {run.attachments.length > 0 && (
                <Disclosure summary={facts.sentTo(run)} open>
                  <div class="ag-aside" tabIndex={0}>
                    {run.attachments.map((file) => (
                      <p class={file.note ? 'ag-problem' : 'ag-note'}>{facts.file(file)}</p>
                    ))}
                  </div>
                </Disclosure>
              )}
              {run.context && (
                <Disclosure summary={t('context')}>
                  <div class="ag-plain ag-aside">{run.context}</div>
                </Disclosure>
              )}
            </div>
          </div>
        </article>
        {messages.map((message, index) => (
          <Fragment key={`${message.kind} ${message.round} ${message.advisorId}`}>
            {startsRound(messages, index) && <div class="ag-rule">{facts.round(message)}</div>}
            <Bubble message={message} run={run} showTimestamp={showTimestamps} />
            {endsRanking(messages, index) && run.standings.length > 0 && (
              <div class="ag-bubble ag-standings">
                {facts.standings(run).map((standing) => (
                  <div>{standing}</div>
                ))}
              </div>
            )}
          </Fragment>
        ))}
      </div>
    </div>
  )
}
