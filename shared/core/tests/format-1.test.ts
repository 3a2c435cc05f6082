import { restoredHome } from '@dsh-confer/testkit'
import { expect, test } from 'vitest'
import { mount } from './mount.ts'

test.each([
  ['self-review', { calls: 6, tokens: 360 }],
  ['deliberation', { calls: 10, tokens: 720 }],
  ['advisor-group', { calls: 18, tokens: 1680 }],
  ['swarm', { calls: 3, tokens: 120 }],
])('the usage of %s reads as it did in format 1', async (name, own) => {
  const home = restoredHome({ ledger: new URL('format-1.sql', import.meta.url) })
  const { host } = await mount({ name, home, web: true })
  const { days, scores, caps } = (await host.routes(name).get('usage')).body

  expect(days.at(-1)).toMatchObject({ day: '2027-01-01', own, all: { calls: 37, tokens: 2880, cachedTokens: 0 } })
  expect(caps).toMatchObject({ perTurn: 50_000, perDay: 2_000_000 })
  expect(scores).toEqual({
    'answer-checked': 2,
    'answer-corrected': 1,
    'answer-unchecked': 1,
    finding: 4,
    'finding-quote-found': 3,
    consultation: 6,
    ask: 10,
    'ask-answered': 6,
  })
})
