import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import z from '@deepseek-ai/schemastery'
import { removeDir, tempDir } from '@dsh-confer/testkit'
import { expect, onTestFinished, test, vi } from 'vitest'
import { resolveCredential } from '../src/host/index.ts'
import { ConfigError, defineConfig, labelled } from '../src/settings/index.ts'
import { refusalOnPage } from '../src/settings/refusal.ts'
import { mount } from './mount.ts'

const schema = defineConfig(
  {
    enabled: z.boolean().default(true),
    minChars: labelled(z.natural().max(500).default(120), ['Shortest', 'Help'], ['最短', '说明']),
    judge: z.object({ apiKey: z.string().role('secret'), apiKeyEnv: z.string() }),
    people: z.array(z.object({ name: z.string(), apiKey: z.string().role('secret') })),
    legacy: z.any().hidden(),
  },
  (config) => {
    if (config.minChars === 13) throw new Error('minChars must not be 13')
  },
)

function homeWith(settings) {
  const home = tempDir()
  onTestFinished(() => removeDir(home))
  writeFileSync(join(home, 'settings.yaml'), settings)
  return home
}

async function mountWeb(options) {
  const mounted = await mount({ web: true, schema, ...options })
  return { ...mounted, api: mounted.host.routes('probe') }
}

test('a change applies at once, and a reset returns to the row', async () => {
  const { api, settings } = await mountWeb({ config: { minChars: 50 } })

  expect((await api.post('settings', { path: ['minChars'], value: 7 })).body.overridden).toEqual(['minChars'])
  expect(settings.get().minChars).toBe(7)
  await api.post('settings', { path: ['minChars'] })
  expect(settings.get().minChars).toBe(50)
})

test.each([
  [{ path: ['minChars'], value: 501 }, 400, /minChars.*500/],
  [{ path: ['minChars'], value: 13 }, 400, /must not be 13/],
  [{ path: ['__proto__'], value: 1 }, 400, /no setting/],
  [{ path: ['people'], value: [{ apiKey: 'k' }] }, 400, /key cannot be saved/],
  [{ path: ['minChars'], value: 1, expectedRevision: 9 }, 409, /changed since/],
])('%j is refused', async (change, status, error) => {
  const { api, settings } = await mountWeb()
  const reply = await api.post('settings', change)

  expect(reply.status).toBe(status)
  expect(reply.body.error).toMatch(error)
  expect(settings.get().minChars).toBe(120)
})

test('quoted values are read, and an unknown key gets the nearest one', async () => {
  vi.spyOn(console, 'warn').mockImplementation(() => {})
  const { settings } = await mount({ schema, config: { enabled: 'false', minChars: '80', minchars: 1, judge: null } })

  expect(settings.get()).toMatchObject({ enabled: false, minChars: 80 })
  expect(settings.view().warnings).toEqual([expect.stringMatching(/"minchars".*"minChars"/)])
})

test('no key reaches the browser or the settings file', async () => {
  const config = { people: [{ name: 'a', apiKey: 'PLANTED' }], legacy: { apiKey: 'PLANTED' } }
  const { api, host, settings } = await mountWeb({ config })
  const { body } = await api.post('settings', { path: ['judge', 'apiKey'], value: ' PLANTED\n' })

  expect(JSON.stringify(body) + readFileSync(join(host.home, 'settings.yaml'), 'utf8')).not.toContain('PLANTED')
  expect(body.secrets).toEqual(['judge.apiKey'])
  expect(await resolveCredential(host.ctx, settings.get().judge.apiKeyEnv)).toBe('PLANTED')
  expect((await api.post('settings', { path: ['judge', 'apiKey'] })).body.secrets).toEqual([])
})

test('a plugin saved as off mounts nothing until it is switched on, and then stays mounted', async () => {
  let mounted = 0
  const mountTools = () => {
    mounted++
    return [() => mounted--]
  }
  const setUp = ({ settings }) => settings.mountWhen((config) => config.enabled, mountTools)
  const { api } = await mountWeb({ home: homeWith('probe: { enabled: false }'), setUp })

  await api.get('settings')
  expect(mounted).toBe(0)
  await api.post('settings', { path: ['enabled'], value: true })
  await api.post('settings', { path: ['enabled'], value: false })
  expect(mounted).toBe(1)
})

test('invalid saved settings are reported, and the row applies', async () => {
  vi.spyOn(console, 'warn').mockImplementation(() => {})
  const { api } = await mountWeb({ home: homeWith('probe: { minChars: many }') })

  const { body } = await api.get('settings')
  expect(body).toMatchObject({ writable: false, config: { minChars: 120 } })
  expect(body.warnings[0]).toMatch(/minChars expected number/)
})

test("a value that breaks a pattern or a joint rule is refused in the form's words", () => {
  const name = labelled(z.string().pattern(/\S/), ['Name'], ['名称'])
  const schema = defineConfig({ routes: z.array(z.object({ name })) }, ({ routes }) => {
    if (routes.length === 0) throw new ConfigError('routes is empty', { en: 'Add a route.', zh: '请添加路由。' })
  })
  const refusalOf = (value) => refusalOnPage(schema, {}, [{ path: ['routes'], value }])

  expect(refusalOf([{ name: ' ' }])).toMatchObject({
    message: expect.stringMatching(/^"Name" is blank/),
    zh: expect.stringContaining('名称'),
  })
  expect(refusalOf([])).toMatchObject({ message: 'Add a route.', zh: '请添加路由。' })
  expect(refusalOf([{ name: 'a' }])).toBeUndefined()
})
