import type { QuoteSource } from '@dsh-confer/core/findings'
import { textOf, toolResultOf, type Agent, type ToolExecutionResult } from '@dsh-confer/core/host'
import { withDeadline } from '@dsh-confer/core/outcome'
import { clip, maskSecrets } from '@dsh-confer/core/text'
import { listsSavedKey } from '@dsh-confer/providers'
import type { MessageWriter } from '../discussion/message-writer.ts'
import type { ToolRow } from '../wire.ts'
import { isReadOnly } from './tool-scope.ts'

const ROUND_LIMIT = 4
const CALL_LIMIT = 40
const CALL_TIMEOUT_MS = 30_000
const INPUT_SHOWN = 2000
const OUTPUT_SHOWN = 4000
const OUTPUT_KEPT = 24_000

/** Bounds one advisor's use of tools, and shows each call as a row of its message. */
export class ToolRounds {
  /** The calls that ended, with more of their output than the card shows. */
  readonly findings: ToolRow[] = []
  /** The advisor wanted to go on after its last round. */
  spent = false
  readonly #writer: MessageWriter
  readonly #results: QuoteSource<string>[]
  readonly #audit: (row: ToolRow) => void

  constructor(writer: MessageWriter, results: QuoteSource<string>[], audit: (row: ToolRow) => void) {
    this.#writer = writer
    this.#results = results
    this.#audit = audit
  }

  watch(child: Agent, allowed: string[]): void {
    const { ctx } = child
    ctx.on('agent/pre-step', async ({ step }, next) => {
      this.spent = step > ROUND_LIMIT || this.findings.length >= CALL_LIMIT
      return this.spent ? { kind: 'reject' } : next()
    })
    ctx.on('session/event', (session, event) => {
      if (session !== child.session) return
      if (event.type === 'tool/call') this.#open(event.data, allowed)
      if (event.type === 'tool/result') this.#close(toolResultOf(event.data.message))
    })
    runOnceAndBriefly(child)
  }

  #open(call: { callId: string; name: string; arguments: string }, allowed: string[]): void {
    const input = clip(maskSecrets(call.arguments), INPUT_SHOWN)
    const row: ToolRow = { id: call.callId, name: clip(call.name, 100), input, output: '', state: 'running' }
    this.#writer.discardReply()
    this.#writer.message.tools.push(row)
    if (allowed.includes(call.name) && !isReadOnly(call.name)) this.#audit(row)
  }

  #close(result: ReturnType<typeof toolResultOf>): void {
    const row = this.#writer.message.tools.find(({ id, state }) => id === result?.callId && state === 'running')
    if (!row || !result) return
    const output = maskSecrets(result.text)
    Object.assign(row, { state: result.isError ? 'failed' : 'done', output: clip(output, OUTPUT_SHOWN) })
    if (!result.isError) this.#results.push({ where: row.name, text: output })
    this.findings.push({ ...row, output: clip(output, OUTPUT_KEPT) })
  }
}

/** A repeated call gets the first one's result, unless something may have been changed in between. */
function runOnceAndBriefly(child: Agent): void {
  const results = new Map<string, Promise<ToolExecutionResult>>()
  let calls = 0
  child.ctx.on('tools/execute', async (execution, next) => {
    if (++calls > CALL_LIMIT) return refusal(`An advisor may make ${CALL_LIMIT} tool calls for one answer.`)
    const identity = JSON.stringify([execution.name, execution.arguments])
    const known = results.get(identity)
    if (known) return known
    if (!isReadOnly(execution.name)) results.clear()

    const { signal } = execution
    const result = withDeadline({ timeoutMs: CALL_TIMEOUT_MS, signals: [signal] }, (bounded) => {
      execution.signal = bounded
      return next()
    }).then((outcome) => (outcome.ok ? withoutSavedKeys(outcome.value) : refusal(outcome.failure.message)))
    results.set(identity, result)
    return result.finally(() => (execution.signal = signal))
  })
}

/** Masking the text is not enough for these: the child's log also keeps a result's card data, which is not masked. */
function withoutSavedKeys(result: ToolExecutionResult): ToolExecutionResult {
  return listsSavedKey(textOf(result.content)) ? refusal('That holds saved keys, which no advisor may read.') : result
}

function refusal(message: string): ToolExecutionResult {
  return { isError: true, error: { message }, content: [{ type: 'text', text: `Error: ${message}` }] }
}
