import type { LanguageModelV4Message, LanguageModelV4Prompt, SharedV4ProviderMetadata } from '@ai-sdk/provider'
import type { ContentBlock, GenerateOptions, Message } from '@deepseek-ai/dsh-llm'
import { toolResultOf } from '@dsh-confer/core/host'
import { isClaude } from './catalogue.ts'

type AssistantParts = Extract<LanguageModelV4Message, { role: 'assistant' }>['content']

/** What a provider wants back with its own reply, such as signatures. The host keeps it with the message. */
export interface Replay {
  response: SharedV4ProviderMetadata
  blocks: SharedV4ProviderMetadata[]
}

/**
 * Converts a host request, in the message shapes of either host line. `padThinking` is for a server that wants
 * thinking back with every tool call, even where the model gave none.
 */
export function toPrompt({ system, messages, model }: GenerateOptions, padThinking: boolean): LanguageModelV4Prompt {
  const instructions = [system]
  const turns: LanguageModelV4Prompt = []
  const toolNames = new Map<string, string>()

  for (const message of messages) {
    // DSH 0.2 allows a user message with no source.
    const result = message.source && toolResultOf(message)
    if (['system', 'developer'].includes(message.role)) {
      instructions.push(textOf(message.content))
    } else if (message.role === 'assistant') {
      for (const block of message.content) if (block.type === 'tool-call') toolNames.set(block.id, block.name)
      turns.push(assistantTurn(message, model, padThinking))
    } else if (result) {
      const { callId: toolCallId, text, isError } = result
      const output = { type: isError ? 'error-text' : 'text', value: text || '(no text)' } as const
      const toolName = toolNames.get(toolCallId) ?? ''
      turns.push({ role: 'tool', content: [{ type: 'tool-result', toolCallId, toolName, output }] })
    } else {
      turns.push({ role: 'user', content: [{ type: 'text', text: textOf(message.content) }] })
    }
  }

  const content = instructions.filter(Boolean).join('\n\n')
  const conversation = joinToolTurns(turns.filter((turn) => turn.content.length > 0))
  return content ? [{ role: 'system', content }, ...conversation] : conversation
}

/** Gemini wants the results of parallel calls in one turn. */
function joinToolTurns(turns: LanguageModelV4Prompt): LanguageModelV4Prompt {
  const joined: LanguageModelV4Prompt = []
  for (const turn of turns) {
    const last = joined.at(-1)
    if (turn.role === 'tool' && last?.role === 'tool') last.content.push(...turn.content)
    else joined.push(turn)
  }
  return joined
}

function assistantTurn(
  { content: blocks, source }: Message,
  model: string,
  padThinking: boolean,
): LanguageModelV4Message {
  const isOwn = source.kind === 'model' && source.model === model
  const replay = isOwn ? (source.replayState as Replay | undefined) : undefined
  // The SDK drops unsigned thinking, which servers that do not sign it still want back.
  const unsigned: SharedV4ProviderMetadata = isClaude(model) ? {} : { anthropic: { signature: '' } }

  const content = blocks.flatMap((block, position): AssistantParts => {
    const providerOptions = replay?.blocks[position]
    switch (block.type) {
      case 'text':
        return block.text ? [{ type: 'text', text: block.text, providerOptions }] : []
      case 'reasoning':
        return [{ type: 'reasoning', text: block.text, providerOptions: { ...unsigned, ...providerOptions } }]
      case 'tool-call':
        return [
          { type: 'tool-call', toolCallId: block.id, toolName: block.name, input: inputOf(block), providerOptions },
        ]
      default:
        return []
    }
  })
  const has = (type: string) => content.some((part) => part.type === type)
  if (padThinking && has('tool-call') && !has('reasoning')) {
    content.unshift({ type: 'reasoning', text: '', providerOptions: unsigned })
  }
  return { role: 'assistant', content, providerOptions: replay?.response }
}

/** The tool's result already tells the model when its arguments were not JSON. */
function inputOf(call: { arguments: string }): unknown {
  try {
    return JSON.parse(call.arguments)
  } catch {
    return {}
  }
}

function textOf(blocks: readonly ContentBlock[]): string {
  return blocks.map((block) => (block.type === 'text' ? block.text : `[${block.type} left out]`)).join('\n\n')
}
