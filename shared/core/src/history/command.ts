import { isHeadless, showSession, type CommandDefinition } from '../host/index.ts'
import type { Runtime } from '../plugin/runtime.ts'
import { scorecardOf } from './scorecard.ts'
import type { Score, Scorecard } from './types.ts'

/** Headless never has these, and nothing is to be mended there. */
const WEB_ONLY = ['Web routes', 'Waking sessions', 'Credential store', 'Live settings']

const count = (value: number) => value.toLocaleString('en')

export function conferCommand(runtime: Runtime): CommandDefinition {
  return {
    name: 'confer',
    description: 'Show what second opinions found and cost, and what is off or broken',
    async handler({ agent }) {
      showSession(runtime.name, agent)
      const card = await scorecardOf(runtime, {})
      if (!card.ok) return { kind: 'error', text: card.failure.message }
      const problems = card.value.problems.filter(({ name }) => !isHeadless(runtime.ctx) || !WEB_ONLY.includes(name.en))
      return { kind: 'success', text: summaryOf({ ...card.value, problems }) }
    },
  }
}

function summaryOf({ byPlugin, byModel, prices, toolChars, problems }: Scorecard): string {
  const scores = (title: string, rows: Score[]) =>
    rows.length > 0 ? [title, ...rows.map((score) => `  ${score.name}: ${describe(score, prices.currency)}`)] : []
  const added = Object.values(toolChars).reduce((sum, chars) => sum + chars, 0)
  return [
    ...(byPlugin.length > 0 ? scores('By plugin', byPlugin) : ['There have been no second opinions yet.']),
    ...scores('By model', byModel),
    `Confer's tools add ${count(added)} characters to each request.`,
    problems.length > 0 ? 'Off or broken' : 'Nothing is off or broken.',
    ...problems.map(({ plugin, name, detail }) => `  ${plugin}: ${name.en}. ${detail.en}`),
  ].join('\n')
}

function describe(score: Score, currency: string): string {
  const { runs, raised, useful, wrong, unchecked, medianMs, tokens, money, unpriced } = score
  const price = `${currency}${money.toFixed(money < 1 ? 4 : 2)}${unpriced > 0 ? ` and ${count(unpriced)} tokens with no price` : ''}`
  return [
    `${count(runs)} ${runs === 1 ? 'run' : 'runs'}`,
    `${count(raised)} raised (${count(useful)} useful, ${count(wrong)} wrong)`,
    `${count(unchecked)} not checked`,
    `median wait ${(medianMs / 1000).toFixed(1)} s`,
    `${count(tokens)} tokens`,
    ...(unpriced < tokens ? [price] : []),
  ].join(', ')
}
