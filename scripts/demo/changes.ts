import { answerIfFound, callTool, type Scene } from './scene.ts'

const FILE = 'refund.js'
const RIGHT = 'Math.abs(amount).toFixed(2)'
const WRONG = 'amount.toFixed(2)'
const FOCUS = 'Does it still say the same?'

const REVIEW = {
  goal: `Simplify ${FILE}.`,
  incumbent: '`Math.abs` is not needed.',
  branches: [{ label: 'The diff', role: 'change-review', focus: FOCUS }],
}

const FINDING = {
  file: FILE,
  line: 2,
  quote: WRONG,
  problem: 'The till records a refund as a negative amount, so the customer now sees a minus sign.',
  shown_by: '`describeRefund(-18)` ends in "-18.00", and should end in "18.00".',
  confidence: 90,
}

const ANSWER = `I dropped \`Math.abs\`, but the review showed that refunds are negative, so I put it back. \`${FILE}\` is as simple as it can be.`

const replace = (from: string, to: string) => callTool('edit', { file_path: FILE, old_string: from, new_string: to })

/** The Primary breaks a file, and the review of its diff says where. It undoes the edit, so the scene can be replayed. */
export const changes: Scene = {
  plugin: 'deliberation',
  prompt: `Simplify ${FILE}, and have the change reviewed.`,
  proof: 'so I put it back',

  primary({ messages }) {
    const turn = messages.slice(
      messages.findLastIndex(({ role, text }) => role === 'user' && text.includes(this.prompt)),
    )
    const [file, edited, review, undone] = turn.flatMap(({ toolResults }) => toolResults)
    if (!file) return callTool('read', { file_path: FILE })
    if (!edited) return replace(RIGHT, WRONG)
    if (!review) return callTool('deliberate', REVIEW)
    if (!undone) return replace(WRONG, RIGHT)
    return answerIfFound(review, '"foundIn":"diff"', ANSWER)
  },

  sideCall({ userText }) {
    return userText.includes(`<focus>\n${FOCUS}`) ? JSON.stringify({ findings: [FINDING] }) : undefined
  },
}
