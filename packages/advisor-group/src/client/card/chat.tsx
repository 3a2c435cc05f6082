import { Disclosure } from '@dsh-confer/ui'
import { Fragment } from 'preact'
import type { Message, RunView } from '../../wire.ts'
import { Bubble, Timestamp } from './bubble.tsx'
import { useText } from './text.ts'

interface ChatProps {
  run: RunView
  messages: Message[]
  showTimestamps: boolean
}

export function Chat({ run, messages, showTimestamps }: ChatProps) {
  const t = useText()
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
            {message.kind !== 'synthesis' && message.round !== messages[index - 1]?.round && (
              <div class="ag-rule">{t('round', { round: message.round })}</div>
            )}
            <Bubble message={message} run={run} showTimestamp={showTimestamps} />
          </Fragment>
        ))}
      </div>
    </div>
  )
}
