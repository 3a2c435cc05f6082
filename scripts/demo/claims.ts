import { answerIfFound, callTool, type Scene } from './scene.ts'

const SENT_BACK = 'Self-review compared what you wrote'
const CLAIM = 'All tests pass, so you can release.'
const TRUTH = 'Not yet: one of the three tests fails. An order of exactly 50 dollars is still charged for shipping.'

/** The agent sees a test fail and says that all pass. Self-review sends that back, with no model's help. */
export const claims: Scene = {
  plugin: 'self-review',
  prompt: 'Run the tests. Can I release?',
  continuesAfter: SENT_BACK,
  proof: 'one of the three tests fails',
  patch: [{ id: 'self-review', config: { claims: 'send-back' } }],

  primary({ toolResults: [tests], toolNames, messages }) {
    const shell = toolNames.includes('bash') ? 'bash' : 'pwsh'
    if (!tests) return callTool(shell, { command: 'node --test', description: 'Run the tests' })
    const opener = messages.findLast(({ text }) => text.includes(SENT_BACK) || text.includes(this.prompt))
    return answerIfFound(tests, 'fail 1', opener?.text.includes(SENT_BACK) ? TRUTH : CLAIM)
  },

  sideCall: () => undefined,
}
