import { createUserMessage } from '@deepseek-ai/dsh-llm'
import { expect, test } from 'vitest'
import { eventsOf, injectedMessage } from '../src/host/index.ts'
import { latestTurnSteps, requestOf } from '../src/turn/index.ts'
import { startHost } from './mount.ts'

async function converse(...inputs) {
  const host = await startHost()
  const agent = await host.createAgent()
  for (const input of inputs) {
    if (typeof input === 'string') await host.prompt(agent, input)
    else
      agent.followup(
        injectedMessage(agent.session.header, { plugin: 'probe', form: 'relay', text: 'Framing', ...input }),
      )
    await agent.whenIdle()
  }
  return requestOf(eventsOf(agent.session))
}

test.each([
  [['Old question', 'What is 2 + 2?'], 'What is 2 + 2?'],
  [['Sum these', 'continue', 'OK, go on!'], 'Sum these'],
  [['求和', '请继续吧。'], '求和'],
  [['Sum these', 'Continue with the tests'], 'Continue with the tests'],
  [['Old question', { request: 'Which port?' }], 'Which port?'],
  [['Old question', { data: { posted: true } }], undefined],
  [['continue'], undefined],
])('after %j the request is %j', async (inputs, text) => {
  expect((await converse(...inputs))?.text).toBe(text)
})

test("a relayed question is not the human's", async () => {
  expect((await converse({ request: 'Which port?' })).fromHuman).toBe(false)
})

test("a Turn has its own Steps, with injected context told apart from the human's words", async () => {
  const script = ({ toolResults }) =>
    toolResults.length > 0
      ? 'Done'
      : { reasoning: 'PRIVATE', toolCalls: [{ name: 'read', arguments: { n: 1 } }, { name: 'read' }] }
  const host = await startHost({ script })
  host.fakeTool('read', 'contents')
  const agent = await host.createAgent()
  await host.prompt(agent, 'First')
  agent.inject(
    createUserMessage({ content: [{ type: 'text', text: 'Context' }], source: { kind: 'plugin', plugin: 'x' } }),
  )
  await host.prompt(agent, 'Second')

  const steps = latestTurnSteps(eventsOf(agent.session))
  expect(requestOf(eventsOf(agent.session)).text).toBe('Second')
  expect(steps).toMatchObject([
    {
      turn: 2,
      completed: true,
      calls: [{ arguments: '{"n":1}', result: { text: 'contents' } }, { result: { isError: false } }],
    },
    { turn: 2, prose: 'Done', calls: [] },
  ])
  expect(JSON.stringify(steps)).not.toContain('PRIVATE')
})
