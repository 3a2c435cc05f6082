import { restoredHome } from '@dsh-confer/testkit'
import { expect, test } from 'vitest'
import served from './format-1.json' with { type: 'json' }
import { advisor, startGroup } from './group.ts'

function upgrade() {
  const home = restoredHome({ 'advisor-group': new URL('format-1.sql', import.meta.url) })
  return startGroup({ advisors: [advisor('Ann'), advisor('Bob')], discussion: { maxRounds: 1 } }, { home })
}

/** The group, in the session that had this consultation, and the consultation's id. */
async function reopen(what) {
  const { sessionId, consultationId } = served[what].reply.value.sitting
  const group = await upgrade()
  group.agent = await group.services.createAgent({ id: sessionId })
  return { group, id: consultationId }
}

test.each(Object.entries(served))('%s reads as it did in format 1', async (_what, { path, reply }) => {
  const { routes } = await upgrade()
  expect((await routes.get(path)).body).toMatchObject(reply)
})

test("the day's consultations still count against the quota", async () => {
  const group = await upgrade()
  expect(await group.quota()).toMatchObject({ used: 6 })
})

test('a follow-up builds on the stored rounds', async () => {
  const { group, id } = await reopen('a finished consultation')
  const { text } = await group.ask({ sessionId: id, followUp: 'And with aspirin?' })

  expect(text).toContain('<answer by="Ann" round="3">')
  for (const earlier of ['Avoid it.', 'And with paracetamol?', 'Bob says 2.']) {
    expect(group.sentTo('Ann')[0].allText).toContain(earlier)
  }
})

test.each(['a stopped consultation', 'an interrupted consultation', 'a consultation left running by a dead process'])(
  '%s resumes with the advisor who was cut off',
  async (what) => {
    const { group, id } = await reopen(what)
    const { text } = await group.ask({ sessionId: id })

    expect(group.speakers).toEqual(['Bob', 'synthesis'])
    expect(text).toMatch(/^2 of 2[^]+Ann says 1\./)
  },
)
