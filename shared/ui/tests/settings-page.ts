import { act } from 'preact/test-utils'
import { expect, vi } from 'vitest'
import { FORM_TEXT } from '../../core/src/settings/page-text.ts'
import { settingsPage } from '../src/index.ts'
import { valueAt, withValue } from '../src/settings/values.ts'
import { loadClient, refusal, serve } from './host.ts'

const field = (key, kind, more) => ({ key, kind, label: { en: key, zh: `${key}（中）` }, ...more })
const FIELDS = [
  field('enabled', 'boolean', { default: true }),
  field('rounds', 'number', { default: 2, min: 1, max: 5, step: 1 }),
  field('note', 'string'),
  field('mode', 'choice', { options: [{ value: 'hold' }, { value: 'observe' }] }),
  field('tags', 'strings'),
  field('reviewer', 'string', { role: 'model' }),
  field('driver', 'group', { role: 'route', fields: [field('provider', 'string'), field('model', 'string')] }),
  field('jev', 'group', { fields: [field('key', 'string', { role: 'secret' })] }),
  field('people', 'list', { fields: [field('name', 'string', { required: true }), field('age', 'number')] }),
]
const totals = (tokens) => ({ calls: 1, tokens, cachedTokens: 0 })

/** Opens a settings page on a server that lays `server.saved` over `patch`. */
export async function openSettings({ patch = {}, view, options } = {}) {
  const server = { saved: {}, revision: 0, caps: { perTurn: null, perDay: 9 }, refuse: undefined, available: false }
  function settings({ body }) {
    if (body) {
      if (JSON.stringify(body).includes('Nobody')) return refusal(400, 'no such name')
      if (server.refuse) return refusal(400, server.refuse)
      if (body.expectedRevision !== server.revision) return refusal(409, 'changed elsewhere')
      server.saved = withValue(server.saved, body.path, body.value)
      server.revision++
    }
    return {
      config: { ...patch, ...server.saved, jev: {} },
      fields: FIELDS,
      revision: server.revision,
      writable: true,
      overridden: Object.keys(server.saved),
      secrets: valueAt(server.saved, ['jev', 'key']) ? ['jev.key'] : [],
      warnings: [],
      ...view,
    }
  }
  function usage({ body }) {
    server.caps = body ?? server.caps
    const days = [
      { day: '2030-01-01', own: totals(1000), all: totals(5000) },
      { day: '2030-01-02', own: totals(200), all: totals(300) },
    ]
    return { days, scores: { ask: 7 }, caps: server.caps, reached: [] }
  }
  serve({
    settings,
    usage,
    'page-text': () => ({ form: FORM_TEXT }),
    'host-models': () => ({ models: [{ provider: 'hub', providerName: 'Hub', model: 'org/big', name: 'Big' }] }),
    status: () => ({
      features: [{ name: { en: 'Children' }, detail: { en: 'No provider' }, available: server.available }],
    }),
  })

  const host = loadClient([settingsPage({ title: { en: 'Demo', zh: '演示' }, place: 1, ...options })])
  async function open() {
    host.show()
    await vi.waitFor(() => expect(host.element.textContent).toMatch(/Big.*per day.*Children/))
  }
  await open()

  const row = (path) => host.element.querySelector(`[data-setting="${path}"]`)
  const input = (path) => row(path).querySelector('input, select, textarea')
  const fire = (path, type) => act(() => void input(path).dispatchEvent(new Event(type)))
  async function type(path, text) {
    input(path).value = text
    await fire(path, 'input')
  }
  return {
    ...host,
    server,
    open,
    notice: () => document.querySelector('.cf-unsaved').textContent,
    row,
    input,
    type,
    saved: () => server.saved,
    async enter(path, text) {
      await type(path, text)
      await fire(path, input(path).tagName === 'SELECT' ? 'change' : 'blur')
    },
    async press(name) {
      const named = (button) => (button.getAttribute('aria-label') ?? button.textContent) === name
      const find = () => [...host.element.querySelectorAll('button')].find(named)
      const button = await vi.waitUntil(find)
      await act(() => button.click())
    },
  }
}
