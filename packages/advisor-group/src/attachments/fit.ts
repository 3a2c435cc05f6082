import type { Attachment } from '../wire.ts'

/** The start of a file is worth sending only if there is about a screenful of it. */
const SHORTEST_PART = 1500

/**
 * Fits attachments into `room` characters, in their order. All that fit whole go first, and the others share what is
 * left, each up to the end of a line. One that is cut or left out has a note that says so.
 */
export function fit(attachments: Attachment[], room: number): Attachment[] {
  let left = room
  const tooLong = attachments.filter(({ text }) => {
    if (text.length > left) return true
    left -= text.length
    return false
  })
  const sharers = tooLong.slice(0, Math.floor(left / SHORTEST_PART))
  const share = Math.floor(left / sharers.length)
  return attachments.map((attachment) => {
    if (!tooLong.includes(attachment)) return attachment
    const end = sharers.includes(attachment) ? attachment.text.lastIndexOf('\n', share) : 0
    return cut(attachment, attachment.text.slice(0, Math.max(0, end)))
  })
}

function cut(attachment: Attachment, text: string): Attachment {
  const { lines } = attachment
  const kept = text.split('\n').length
  const note = text
    ? { en: `Only the first ${kept} of its ${lines} lines fit.`, zh: `共 ${lines} 行，只放得下前 ${kept} 行。` }
    : { en: 'There was no room for it.', zh: '放不下。' }
  return { ...attachment, text, note }
}
