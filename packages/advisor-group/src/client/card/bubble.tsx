import { Disclosure, formatTokens, Markdown } from '@dsh-confer/ui'
import type { Message, Seat, RunView, ToolRow } from '../../wire.ts'
import { useFacts } from './facts.ts'
import { troubleOf } from './markdown-copy.ts'
import { PostButton } from './post-button.tsx'
import { useText } from './text.ts'

const TOOL_STATES = { running: 'toolRunning', done: 'toolDone', failed: 'toolFailed' } as const
/** Degrees from the screen's own hue, so that neighbours differ and the screen stays one colour. */
const TINTS = [0, 32, -32, 16, -16]

const tintOf = (position: number) => ({ '--tint': TINTS[position % TINTS.length] ?? 0 })

export function Avatar({ seat, position }: { seat: Seat; position: number }) {
  const [initial] = new Intl.Segmenter().segment(seat.name)
  return (
    <span class="ag-avatar ag-tinted" style={tintOf(position)} aria-hidden="true">
      {seat.avatar?.trim() || initial?.segment.toUpperCase()}
    </span>
  )
}

export function Timestamp({ at }: { at: number }) {
  const time = new Date(at)
  return <time dateTime={time.toISOString()}>{time.toTimeString().slice(0, 8)}</time>
}

interface BubbleProps {
  message: Message
  run: RunView
  showTimestamp: boolean
}

export function Bubble({ message, run, showTimestamp }: BubbleProps) {
  const facts = useFacts()
  const { t } = facts
  const { kind, state, text, reasoning, tools, tokens, problem, receipts } = message
  const position = run.seats.findIndex(({ id }) => id === message.advisorId)
  const seat = run.seats[position]
  return (
    <article class="ag-message ag-tinted" data-kind={kind} data-state={state} style={seat && tintOf(position)}>
      {seat && <Avatar seat={seat} position={position} />}
      <div class="ag-speech">
        <header class="ag-byline">
          <b>{facts.speaker(message, run)}</b>
          {seat && <span class="ag-model">{seat.model}</span>}
          {showTimestamp && <Timestamp at={message.at} />}
          {tokens > 0 && <span>{t('tokens', { count: formatTokens(tokens) })}</span>}
          {seat && state === 'streaming' && (
            <PostButton
              class="ag-key"
              route="skip"
              body={{ sessionId: run.consultationId, advisorId: seat.id }}
              aria-label={`${t('skip')} ${seat.name}`}
            >
              {t('skip')}
            </PostButton>
          )}
        </header>
        <div class="ag-bubble">
          {kind === 'synthesis' && <div class="ag-count">{facts.headCount(run)}</div>}
          {message.shown && <p class="ag-note">{facts.labels(message, run)}</p>}
          {reasoning && (
            <Disclosure summary={t('thinking')} open>
              <div class="ag-aside ag-thinking" tabIndex={0}>
                <div class="ag-plain">{reasoning}</div>
              </div>
            </Disclosure>
          )}
          {tools.map((row, index) => (
            <Tool key={index} row={row} />
          ))}
          {text && <Markdown text={text} />}
          {!text && state === 'streaming' && <span class="ag-cursor" />}
          {receipts?.map((receipt) => (
            <p class={`ag-receipt ${receipt.foundIn ? 'ag-note' : 'ag-problem'}`}>{facts.receipt(receipt)}</p>
          ))}
          {problem && <p class="ag-problem">{`${t(troubleOf(message))} · ${facts.problem(problem)}`}</p>}
          {message.withoutTools && <p class="ag-note">{t('withoutTools')}</p>}
          {state === 'stopped' && <p class="ag-note">{t('stoppedHere')}</p>}
        </div>
      </div>
    </article>
  )
}

/** The values of a call's arguments. Input that was clipped or is malformed stays as it is. */
function gistOf(input: string): string {
  try {
    const values = Object.values(JSON.parse(input))
    return values.map((value) => (typeof value === 'string' ? value : JSON.stringify(value))).join(' · ')
  } catch {
    return input
  }
}

function Tool({ row }: { row: ToolRow }) {
  const t = useText()
  const summary = (
    <>
      <b>{row.name}</b>
      <span class="ag-arguments">{gistOf(row.input)}</span>
      <span class="ag-outcome">{t(TOOL_STATES[row.state])}</span>
    </>
  )
  return (
    <div class="ag-tool" data-state={row.state}>
      <Disclosure summary={summary}>
        <dl>
          <dt>{t('input')}</dt>
          <dd class="ag-plain ag-aside">{row.input}</dd>
          <dt>{t('output')}</dt>
          <dd class="ag-plain ag-aside" tabIndex={0}>
            {row.output}
          </dd>
        </dl>
      </Disclosure>
    </div>
  )
}
