import { until } from '@dsh-confer/testkit/e2e'

export const ROW = 'dsh-advisor-group'
export const QUESTION = 'Is it safe to run migration 042 on the live orders table?'
export const FOLLOW_UP = 'How large may one batch be?'
export const SYNTHESIS = '## Agreement\nSplit the migration.\n\n## Dissent\nBen fears replica lag.'
export const ADVISED = 'The advisors say to split it.'
export const UNADVISED = 'I have no advice yet.'

/** Each advisor's system prompt names it, which is how `speakerOf` tells them apart. */
export const ADVISORS = ['Ada', 'Ben', 'Cy'].map((name) => ({
  id: name.toLowerCase(),
  name,
  provider: 'deepseek-official',
  model: 'deepseek-v4-pro',
  systemPrompt: `You are ${name}.`,
}))

export const call = (name, args) => ({ name, arguments: args })
export const cardOf = (app) => app.page.getByRole('region', { name: 'Advisor group' })
export const buttonOf = (app, name) => cardOf(app).getByRole('button', { name, exact: true })
export const speakers = (model) => model.requests.map(speakerOf)

/** The card goes behind its line when the Turn ends, which may be at any moment. */
export function seeStatus(app, status) {
  return until(`a card that says ${status}`, async () => {
    await app.openRuns()
    return cardOf(app).locator('.ag-status').getByText(status).isVisible()
  })
}

export function speakerOf({ system = '', toolNames, userText }) {
  if (toolNames.includes('ask_advisors')) return 'primary'
  if (system.includes('You chair')) return userText.includes('three headings') ? 'synthesis' : 'driver'
  return /^You are (\w+)\.$/.exec(system)?.[1] ?? 'advisor'
}

function primary({ toolResults, userText }) {
  if ([userText, ...toolResults.map(({ text }) => text)].join().includes('Split the migration.')) return ADVISED
  if (!userText.includes('@advisors')) return UNADVISED
  return { toolCalls: [call('ask_advisors', { question: QUESTION, context: 'Two replicas.' })] }
}

/** A Primary that consults on `@advisors`. `replies` holds a reply, or a script, for any speaker. */
export function script(replies = {}) {
  const all = { primary, driver: FOLLOW_UP, synthesis: SYNTHESIS, ...replies }
  return (request) => {
    const speaker = speakerOf(request)
    const reply = all[speaker] ?? `${speaker} would split it.`
    return typeof reply === 'function' ? reply(request) : reply
  }
}
