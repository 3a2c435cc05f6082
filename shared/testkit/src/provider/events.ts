/** One reply in each protocol's stream format: a signed thought, then text or a call of `read`. */

const CALL = { name: 'read', arguments: '{"path":"a.txt"}' }

export function chatEvents({ call = false, text = ['Use ', 'a lock.'] } = {}) {
  const delta = (fields: object, finish: string | null = null) => ({
    choices: [{ index: 0, delta: fields, finish_reason: finish }],
  })
  const detail = (fields: object) => [{ type: 'reasoning.text', index: 0, ...fields }]
  return [
    delta({ reasoning_content: 'Think', reasoning_details: detail({ text: 'Think' }) }),
    delta({ reasoning_content: 'ing.', reasoning_details: detail({ text: 'ing.', signature: 'sig' }) }),
    ...(call
      ? [delta({ tool_calls: [{ index: 0, id: 'call_1', type: 'function', function: CALL }] })]
      : text.map((content) => delta({ content }))),
    delta({}, call ? 'tool_calls' : 'stop'),
    { choices: [], usage: { prompt_tokens: 30, completion_tokens: 7, prompt_tokens_details: { cached_tokens: 20 } } },
  ]
}

export function messagesEvents({ call = false, signed = true } = {}) {
  const start = (index: number, block: object) => ({ type: 'content_block_start', index, content_block: block })
  const delta = (index: number, fields: object) => ({ type: 'content_block_delta', index, delta: fields })
  const stop = (index: number) => ({ type: 'content_block_stop', index })
  const answer = call
    ? [
        start(1, { type: 'tool_use', id: 'call_1', name: CALL.name, input: {} }),
        delta(1, { type: 'input_json_delta', partial_json: CALL.arguments }),
      ]
    : [
        start(1, { type: 'text', text: '' }),
        delta(1, { type: 'text_delta', text: 'Use ' }),
        delta(1, { type: 'text_delta', text: 'a lock.' }),
      ]
  return [
    {
      type: 'message_start',
      message: { id: 'm1', model: 'm', usage: { input_tokens: 10, cache_read_input_tokens: 20 } },
    },
    start(0, { type: 'thinking', thinking: '' }),
    delta(0, { type: 'thinking_delta', thinking: 'Thinking.' }),
    ...(signed ? [delta(0, { type: 'signature_delta', signature: 'sig' })] : []),
    stop(0),
    ...answer,
    stop(1),
    { type: 'message_delta', delta: { stop_reason: call ? 'tool_use' : 'end_turn' }, usage: { output_tokens: 7 } },
    { type: 'message_stop' },
  ]
}

export function geminiEvents({ call = false } = {}) {
  const part = (fields: object) => ({ candidates: [{ content: { role: 'model', parts: [fields] } }] })
  const usageMetadata = { promptTokenCount: 30, cachedContentTokenCount: 20, candidatesTokenCount: 7 }
  return [
    part({ text: 'Thinking.', thought: true }),
    ...(call
      ? [part({ functionCall: { name: CALL.name, args: JSON.parse(CALL.arguments) }, thoughtSignature: 'sig' })]
      : [part({ text: 'Use ' }), part({ text: 'a lock.' })]),
    { candidates: [{ finishReason: 'STOP' }], usageMetadata },
  ]
}

export function responsesEvents({ call = false } = {}) {
  const added = (index: number, item: object) => ({ type: 'response.output_item.added', output_index: index, item })
  const done = (index: number, item: object) => ({ type: 'response.output_item.done', output_index: index, item })
  const text = (delta: string) => ({ type: 'response.output_text.delta', item_id: 'msg_1', output_index: 1, delta })
  const summary = { item_id: 'rs_1', output_index: 0, summary_index: 0 }
  const functionCall = { type: 'function_call', id: 'fc_1', call_id: 'call_1', ...CALL }
  const message = { type: 'message', id: 'msg_1' }
  const usage = { input_tokens: 30, output_tokens: 7, input_tokens_details: { cached_tokens: 20 } }
  return [
    { type: 'response.created', response: { id: 'resp_1', created_at: 1, model: 'm' } },
    added(0, { type: 'reasoning', id: 'rs_1' }),
    { type: 'response.reasoning_summary_part.added', ...summary },
    { type: 'response.reasoning_summary_text.delta', ...summary, delta: 'Thinking.' },
    { type: 'response.reasoning_summary_part.done', ...summary },
    done(0, { type: 'reasoning', id: 'rs_1', encrypted_content: 'sig' }),
    ...(call
      ? [added(1, { ...functionCall, arguments: '' }), done(1, { ...functionCall, status: 'completed' })]
      : [added(1, message), text('Use '), text('a lock.'), done(1, message)]),
    { type: 'response.completed', response: { usage } },
  ]
}

/** The events up to the first piece of text. */
export function firstHalf(events: object[]) {
  return events.slice(0, events.findIndex((event) => JSON.stringify(event).includes('Use ')) + 1)
}
