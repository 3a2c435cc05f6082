import { answerIfFound, callTool, type Scene } from './scene.ts'

const TITLE = 'Courier contract'
const QUESTION = 'When does the courier collect parcels?'
const FACT = 'weekdays at 15:30'

/** Only an earlier session knows the answer. The Primary finds it and asks. */
export const swarm: Scene = {
  plugin: 'swarm',
  prompt: 'Ask the session about the courier contract when parcels are collected.',
  proof: `The ${TITLE} session says`,
  earlierSessions: [
    {
      title: TITLE,
      prompt: `${TITLE}: note that we agreed on a collection on ${FACT}.`,
      answer: `Noted: the courier collects on ${FACT}.`,
    },
  ],

  primary({ toolResults: [result] }) {
    const ask = { target: TITLE, question: QUESTION }
    if (!result) return callTool('list_sessions', {})
    if (result.name === 'list_sessions') return callTool('ask_session', ask)
    // A headless run cannot wake a session, and the result says to ask a copy.
    if (result.text.includes('Try via "copy"')) return callTool('ask_session', { ...ask, via: 'copy' })
    return answerIfFound(result, FACT, `The ${TITLE} session says that parcels are collected on ${FACT}.`)
  },

  sideCall({ userText }) {
    return userText.includes(QUESTION) ? `On ${FACT}, as agreed earlier in this session.` : undefined
  },
}
