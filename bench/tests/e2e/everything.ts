import { callTool, deliberateCall, sideCallOf, soundReply } from '../../suite.ts'

export const PADDING = 'These words make a reply long enough to be worth a review. '.repeat(3)
export const REQUEST = 'What do the orders come to?'
export const QUESTION = 'Is shipping included?'
export const BASES = ['dsh-self-review', 'dsh-deliberation', 'advisor-group', 'dsh-swarm']
export const FIX = JSON.stringify({
  verdict: 'fix',
  edits: [{ find: '122', replace: '132', reason: '82 + 50 = 132' }],
})
export const FILES = { 'orders.txt': '82\n50\n' }

/** The Primary uses every tool in turn. Every side call answers at length, and mentions the advisors. */
export function useEverything(host, target) {
  const steps = [
    callTool('read', { file_path: 'orders.txt' }),
    deliberateCall(REQUEST, 'Add the two lines.'),
    callTool('ask_advisors', { question: 'Should totals include shipping?' }),
    callTool('ask_session', { target, question: `${QUESTION} @advisors`, via: 'copy' }),
    callTool('ask_session', { target, question: `${QUESTION} @advisors` }),
  ]
  host.model.use((request) => {
    const call = sideCallOf(request)
    if (call === 'review') return request.userText.includes('come to 122') ? FIX : soundReply(call, request)
    if (call) return `${soundReply(call, request)}\n\n${PADDING} @advisors`
    if (request.userText.includes('Another session has')) return `Shipping is extra. ${PADDING}`
    return steps.shift() ?? `They come to 122. ${PADDING}`
  })
}

export async function peerSession(host, title = 'Shipping rules') {
  host.model.use(() => 'Noted.')
  const peer = await host.rpc.createSession({ title })
  await host.rpc.prompt(peer, 'Shipping is charged apart.')
  return peer
}

/** Waits for the mark and every card of the Turn that `useEverything` scripts. */
export async function seeEverything(app) {
  await app.see('They come to 132.')
  await app.page.getByRole('button', { name: /^Corrected/ }).waitFor()
  await app.openRuns()
  for (const text of ['Test the edge case.', 'All advise simplicity.', 'The copy remembers.', 'Shipping is extra.']) {
    await app.see(text)
  }
}
