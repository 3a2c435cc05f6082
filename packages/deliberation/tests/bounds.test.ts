import { describe, expect, test } from 'vitest'
import { Config as TurnRow } from '../src/compat/current-turn.ts'
import { Config as StepRow } from '../src/compat/recent-steps.ts'
import { Config } from '../src/index.ts'
import { IMAGE, mount, RUN_TESTS } from './mount.ts'
import {
  alternative,
  audit,
  call,
  deliberate,
  deliberation,
  masked,
  packet,
  primaryRequests,
  script,
} from './script.ts'

const SECRET = 'sk-live1234567890abcdefghij'
const ROUTES = [
  { name: 'same' },
  { name: 'foreign', provider: 'second', model: 'other', maxTokens: 500 },
  { name: 'vision', model: 'vision' },
  { name: 'plain', model: 'plain' },
]
const SCREENSHOT = { toolCalls: [call('screenshot')] }

describe('tools', () => {
  test.each([
    ['no allowlist', {}, ['read']],
    ['a writing tool', { allow: ['read', 'write', 'bash', 'deliberate'] }, ['read']],
    ['a missing tool', { allow: ['grep'] }, []],
    ['an empty allowlist', { allow: [] }, []],
    ['a denied tool', { deny: ['read'] }, []],
  ])('a profile with %s lets no child write or deliberate', async (_name, profile, usable) => {
    const { turn, writes } = await mount({ capabilityProfiles: [{ name: 'mine', ...profile }] })
    await turn([])
    const tries = [call('read'), call('write'), call('bash'), call('deliberate', deliberation(audit()))]

    const { children } = await turn([deliberate(audit(), alternative())], (role, { toolResults }) =>
      toolResults.length > 0 ? packet(role) : { toolCalls: tries },
    )

    const worked = children
      .filter(({ toolResults }) => toolResults.length > 0)
      .map(({ toolResults }) => toolResults.filter(({ isError }) => !isError).map(({ name }) => name))
    expect(worked).toEqual([usable, usable])
    expect(writes).toEqual([])
  })

  test('Status names the tools that a profile asks for in vain', async () => {
    const { routes } = await mount({ capabilityProfiles: [{ name: 'mine', allow: ['read', 'bash'] }] })
    const off = (await routes.get('status')).body.features.filter(({ available }) => !available)
    expect(off).toMatchObject([{ detail: { en: expect.stringContaining('read-only: bash.') } }])
  })

  test('maxDepth holds', async () => {
    const { turn } = await mount({ maxDepth: 0 })
    const { branches, children } = await turn([deliberate(audit())])
    expect(branches).toMatchObject([
      { stopReason: 'startup-error', cleanup: 'not-started', diagnostic: expect.stringContaining('maxDepth') },
    ])
    expect(children).toEqual([])
  })
})

describe('routes', () => {
  test("a fork on the same model repeats the Primary's prefix", async () => {
    const { host, turn } = await mount()
    await turn([RUN_TESTS])
    const { children } = await turn([deliberate(audit())])
    const [primary] = primaryRequests(host.model)
    const prefix = ({ system, tools, messages }) => [system, tools, messages.slice(0, 4)]
    expect(prefix(children[0])).toEqual(prefix(primary))
  })

  test('same is the model and effort of the latest request', async () => {
    const { agent, turn } = await mount()
    await turn([])
    agent.ctx.on('agent/request', async () => ({ provider: 'second', model: 'other', reasoningEffort: 'high' }))
    const { children } = await turn([deliberate(alternative())])
    expect(children).toMatchObject([{ provider: 'second', model: 'other', effort: 'high' }])
  })

  test('another provider gets the history as text, without its secrets', async () => {
    const { turn } = await mount({ routes: ROUTES })
    const leak = { toolCalls: [call('bash', { say: `key ${SECRET}` })] }
    await turn([leak], undefined, `Remember the walrus and ${SECRET}`)

    const { branches, children } = await turn([leak, deliberate(audit({ route: 'foreign', focus: SECRET }))])

    expect(branches).toMatchObject([{ history: 'fresh', stopReason: 'completed' }])
    expect(children).toMatchObject([{ provider: 'second', maxTokens: 500, allText: expect.stringContaining('walrus') }])
    expect(children[0].allText).not.toContain(SECRET)
  })

  test('a route that the host lacks fails alone', async () => {
    const { turn } = await mount({ routes: [{ name: 'gone', provider: 'gone', model: 'x' }, { name: 'same' }] })
    const { branches } = await turn([deliberate(audit(), alternative({ route: 'same' }))])
    expect(branches).toMatchObject([
      { stopReason: 'error', diagnostic: expect.stringContaining('gone') },
      { stopReason: 'completed' },
    ])
  })
})

describe('images', () => {
  const both = [masked({ route: 'vision' }), masked({ label: 'blind', route: 'plain' })]
  const outcomes = [{ stopReason: 'completed' }, { stopReason: 'unsupported-content', cleanup: 'not-started' }]

  test('in the window go only to a route that accepts them', async () => {
    const { turn } = await mount({ routes: ROUTES }, { model: 'vision' })
    const { branches, children } = await turn([SCREENSHOT, deliberate(...both)])
    expect(branches).toMatchObject(outcomes)
    expect(children).toMatchObject([{ model: 'vision', messages: [{ images: 0 }, { images: 1 }] }])
  })

  test('in native history do too', async () => {
    const { turn, send } = await mount({ routes: ROUTES }, { model: 'vision' })
    await send([IMAGE])
    expect((await turn([RUN_TESTS, deliberate(...both)])).branches).toMatchObject(outcomes)
  })

  test('before the window do not hold a branch back', async () => {
    const { turn } = await mount({ routes: ROUTES }, { model: 'vision' })
    await turn([])
    const { branches } = await turn([SCREENSHOT, RUN_TESTS, deliberate(masked({ route: 'plain' }))])
    expect(branches[0].stopReason).toBe('completed')
  })

  test.each([
    ['skip', { stopReason: 'projection-image-limit' }],
    ['condense', { stopReason: 'completed', omitted: { images: 1 } }],
  ])('over the limit, with overflow %s', async (overflow, outcome) => {
    const { turn } = await mount({}, { model: 'vision', stepRow: { maxSnapshotImages: 1, overflow } })
    const { branches } = await turn([SCREENSHOT, SCREENSHOT, deliberate(masked({ recentSteps: 2 }))])
    expect(branches).toMatchObject([outcome])
  })
})

describe('config', () => {
  test("the earlier plugin's rows keep their meaning", async () => {
    const autoReview = { enabled: true, scope: 'all-primary-turns', provider: 'last-two', capability: 'none' }
    const { host, agent, turn } = await mount(
      {
        toolName: 'ponder',
        midForkProvider: 'cut',
        autoReview,
        capabilityProfiles: [{ name: 'none', description: 'No tools', allow: [] }],
      },
      {
        stepRow: { providerName: 'cut', window: 'recent-steps', maxRecentSteps: '2', mask: 'action-only' },
        turnRow: { providerName: 'last-two', window: 'recent-steps', recentSteps: 2 },
      },
    )
    const args = deliberation(masked({ recentSteps: 2 }), masked({ label: 'wide', recentSteps: 3 }))

    const { branches, children } = await turn([RUN_TESTS, { toolCalls: [call('ponder', args)] }])

    expect(branches).toMatchObject([{ stopReason: 'completed' }, { stopReason: 'invalid-history-window' }])
    expect(children[0].allText).not.toContain('Running the tests.')
    host.model.use(script([], (role) => packet(role)))
    await host.prompt(agent, 'Thanks a lot')
    expect(host.model.requests.at(-1).userText).toMatch(/The work to look at:[^]+step="1\.3"[^]+step="2\.1"/)
  })

  test.each([
    [Config, { maxRecentSteps: 33 }, /maxRecentSteps.*32/],
    [Config, { routes: [] }, /routes needs at least one/],
    [Config, { routes: [{ name: 'a' }, { name: 'a' }] }, /"a" twice/],
    [Config, { autoReview: { enabled: true, route: 'pro' } }, /autoReview.route.*one of: same/],
    [Config, { autoReview: { publish: 'never' } }, /publish.*observe-only/],
    [StepRow, { recentSteps: 1, maxRecentSteps: 2 }, /not both/],
    [TurnRow, { recentSteps: 1 }, /takes neither/],
  ])('a bad value is named: %#', (schema, config, message) => {
    expect(() => schema(config)).toThrow(message)
  })
})
