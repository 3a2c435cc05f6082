import { markOf } from '@dsh-confer/core/host'

/** A prompt that makes the scripted model call a tool. Prompts nest, so a question can make its target call one. */
export const calling = (name, args = {}) => `CALL ${name} ${JSON.stringify(args)}`

/** The last one, since a copy of a busy session also sees the question that the session is answering. */
export const questionIn = ({ userText }) =>
  [...userText.matchAll(/<question[^>]*>\n([\s\S]*?)\n<\/question>/g)].at(-1)?.[1]

/**
 * Does what `calling` says and then repeats the tool's result, and answers any other question with "Re: …".
 * `special` is asked first.
 */
export function obedient(special = () => undefined) {
  return async (request) => {
    const reply = await special(request)
    if (reply) return reply
    if (request.toolResults.length > 0) return `Result: ${request.toolResults.map(({ text }) => text).join('\n')}`
    if (request.userText.includes('<your-question>')) return 'Noted the posted answer.'
    const [, name, args] = /^CALL (\w+) (.*)$/m.exec(request.userText) ?? []
    if (name) return { toolCalls: [{ name, arguments: args }] }
    const question = questionIn(request)
    return question ? `Re: ${question}` : 'OK'
  }
}

/** Holds every reply to a message with `word` in it until `open` is called. */
export function gateOn(word, text = `Finished ${word}`) {
  const { promise, resolve } = Promise.withResolvers()
  const gate = {
    reached: 0,
    open: resolve,
    script(request) {
      if (!request.userText.includes(word) || /CALL |<your-question>/.test(request.userText)) return undefined
      gate.reached++
      return { text, gate: promise }
    },
  }
  return gate
}

export const postedIn = (events) =>
  events.filter(({ type, data }) => type === 'user/message' && markOf(data)?.data?.kind === 'answer')
