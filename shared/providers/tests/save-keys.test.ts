import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import z from '@deepseek-ai/schemastery'
import { startPlugin } from '@dsh-confer/core/plugin'
import { defineConfig } from '@dsh-confer/core/settings'
import { until } from '@dsh-confer/testkit'
import { KEY } from '@dsh-confer/testkit/provider'
import { expect, test, vi } from 'vitest'
import { findTarget } from '../src/address.ts'
import { providerFields, redactEntry, saveAdvisors } from '../src/index.ts'
import { resolveKey } from '../src/keys.ts'
import { advisor, startHost } from './fixture.ts'

const GATEWAY = advisor({ baseURL: 'https://gateway.example/v1' })

/** The real settings service over a row with these advisors. Nothing here connects anywhere. */
async function startSettings(advisors = []) {
  const { services } = await startHost()
  const schema = defineConfig({ advisors: z.array(z.object({ id: z.string(), ...providerFields })) })
  let parts
  await services.ctx.plugin({
    inject: ['llm'],
    apply(ctx) {
      parts = startPlugin(ctx, {
        name: 'advisors',
        base: 'advisors',
        row: { id: 'advisors', schema, config: schema({ advisors }) },
      })
    },
  })
  const { runtime, settings } = parts
  await until('settings', () => settings.view().writable)

  const saved = () => settings.get().advisors
  const view = () => saved().map(redactEntry)
  const save = (drafts, revision = settings.view().revision) =>
    saveAdvisors(runtime, { drafts, saved: saved() }, (value) =>
      settings.write([{ path: ['advisors'], value }], revision),
    )
  return {
    services,
    settings,
    saved,
    view,
    save,
    edit: (change) => save([{ ...view()[0], ...change }]),
    key: (entry = saved()[0]) => resolveKey(services.ctx, entry, findTarget(entry).value),
    file: (name) => readFileSync(join(services.home, name), 'utf8'),
  }
}

test('a typed key goes to the credential store, and nowhere else', async () => {
  const { save, key, view, file, settings } = await startSettings()
  await save([{ ...GATEWAY, apiKey: ` ${KEY}\n` }])

  expect((await key()).value).toBe(KEY)
  expect(file('.credentials.yaml')).toContain(KEY)
  expect(view()[0].apiKeyMetaByProvider).toEqual({ custom: { configured: true } })
  expect(file('settings.yaml') + JSON.stringify([view(), settings.view()])).not.toContain(KEY)
})

test('an empty key keeps the stored one, through a rename too', async () => {
  const { save, edit, key, settings } = await startSettings()
  await save([{ ...GATEWAY, apiKey: KEY }])
  await edit({ apiKey: '', model: 'next' })
  await save([{ ...settings.view().config.advisors[0], id: 'renamed' }])
  expect((await key()).value).toBe(KEY)
})

test.each([
  ['replacing', ({ edit }) => edit({ apiKey: 'second-key' })],
  ['clearing', ({ edit }) => edit({ clearApiKey: true })],
  ['removing its advisor', ({ save }) => save([])],
])('%s takes a key out of the store', async (_name, change) => {
  const host = await startSettings()
  await host.save([{ ...GATEWAY, apiKey: KEY }])
  await change(host)
  expect(host.file('.credentials.yaml')).not.toContain(KEY)
  expect(host.file('settings.yaml')).not.toMatch(/clearApiKey|apiKeyMeta/)
})

test('a key does not follow its advisor to a new address, and is there when it comes back', async () => {
  const { save, edit, key, view } = await startSettings()
  await save([{ ...GATEWAY, apiKey: KEY }])
  await edit({ baseURL: 'https://gateway.example/other' })
  expect((await key()).failure.message).toContain('belongs to another address')
  expect(view()[0].apiKeyMetaByProvider.custom.configured).toBe(false)

  await edit({ baseURL: `${GATEWAY.baseURL}/` })
  expect((await key()).value).toBe(KEY)
})

test("a config file's inline keys work, and survive a save from the redacted view", async () => {
  const row = advisor({
    provider: 'zhipu',
    apiKey: KEY,
    apiKeysByProvider: { zhipu: 'stale-key', moonshot: 'moon-key' },
  })
  const { edit, key, view, file, services } = await startSettings([row])
  expect((await key()).value).toBe(KEY)
  expect(view()[0].apiKeyMetaByProvider).toEqual({ zhipu: { configured: true }, moonshot: { configured: true } })
  expect(JSON.stringify([view(), services.ctx.settings.describe({ redactSecrets: true })])).not.toMatch(
    /(advisor|moon)-key/,
  )

  await edit({ provider: 'moonshot' })
  expect((await key()).value).toBe('moon-key')
  await edit({ provider: 'zhipu' })
  expect((await key()).value).toBe(KEY)
  expect(file('settings.yaml')).not.toContain('-key')
})

test('an inline key whose address is unknown is kept, and sent nowhere', async () => {
  const { edit, key, file, saved } = await startSettings([
    advisor({ provider: 'zhipu', apiKeysByProvider: { old: KEY } }),
  ])
  expect(await edit({ provider: 'old', baseURL: 'https://new.example' })).toMatchObject({ ok: true })
  expect(file('.credentials.yaml')).toContain(KEY)
  expect(file('settings.yaml')).not.toContain(KEY)
  expect(Object.keys(saved()[0].apiKeyRefs)).toEqual(['old'])
  expect((await key()).ok).toBe(false)
})

test('a refused save changes no key', async () => {
  const { save, key, file, settings } = await startSettings()
  const stale = settings.view().revision
  await save([{ ...GATEWAY, apiKey: KEY }])
  await expect(save([{ ...GATEWAY, apiKey: 'second-key' }], stale)).rejects.toThrow(/revision/)
  expect((await key()).value).toBe(KEY)
  expect(file('.credentials.yaml')).not.toContain('second-key')
})

test.each([
  [{ apiKey: 'two words' }, 'without spaces'],
  [{ apiKey: KEY, baseURL: '' }, 'needs a Base URL'],
  [{ apiKeyEnv: KEY }, 'name of a variable'],
  [{ baseURL: `https://gateway.example/v1?key=${KEY}` }, 'no password, query'],
])('refuses to save %o', async (fields, message) => {
  const { save, saved } = await startSettings()
  expect((await save([{ ...GATEWAY, ...fields }])).failure.message).toContain(message)
  expect(saved()).toEqual([])
})

test('without a credential store, nothing is written', async () => {
  const write = vi.fn()
  const runtime = { ctx: { get: () => undefined }, warn: vi.fn() }
  const outcome = await saveAdvisors(runtime, { drafts: [{ ...GATEWAY, apiKey: KEY }], saved: [] }, write)
  expect(outcome.failure).toMatchObject({ cause: 'store', message: expect.stringContaining('Key variable') })
  expect(write).not.toHaveBeenCalled()
})
