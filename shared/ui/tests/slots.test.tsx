import { injectedMessage } from '@dsh-confer/core/host'
import { useLayoutEffect, useState } from 'preact/hooks'
import { expect, test, vi } from 'vitest'
import { readMessage } from '../src/host/messages.ts'
import { sessionOpener } from '../src/host/navigation.ts'
import { defineText, dock, formatDuration, toolCard } from '../src/index.ts'
import { loadClient } from './host.ts'

function propsGiven(mount, hostProps) {
  const View = vi.fn(() => null)
  loadClient([mount(View)]).show(hostProps)
  return View.mock.lastCall[0]
}

const toolProps = (block) => propsGiven((View) => toolCard('ask', View), { callId: 'c1', toolName: 'ask', block })
const argsRaw = '{"q":"why"}'
const settled = { kind: 'tool-result', time: 9, callTime: 5, call: { argsRaw }, content: [], isError: false }

test.each([
  { phase: 'preparing', time: 1 },
  { argsRaw: '{"q":' },
  { argsRaw: 'null' },
  { argsRaw: '[1]' },
  { ...settled, call: null, callTime: null },
])('arguments that cannot be read are empty: %j', (block) => expect(toolProps(block).args).toEqual({}))

test('an interrupted call has its cause as text', () => {
  const { result } = toolProps({ ...settled, isError: true, error: { code: 'interrupted' } })
  expect(result).toMatchObject({ isError: true, text: 'interrupted' })
})

test('text follows the host language, and is English in one that we lack', () => {
  const useText = defineText({ en: { hello: 'Hello {name}' }, zh: { hello: '你好 {name}' } })
  const host = loadClient([dock(() => useText()('hello', { name: '{name} $&' }))])
  host.show()
  host.setLanguage('zh-TW')
  expect(host.element.textContent).toBe('你好 {name} $&')
  host.setLanguage('ja')
  expect(host.element.textContent).toBe('Hello {name} $&')
})

test('a card that throws shows the result as plain text', async () => {
  vi.spyOn(console, 'error').mockImplementation(() => {})
  const host = loadClient([toolCard('ask', ({ result }) => result.meta.missing)])
  host.show({ block: { ...settled, content: [{ type: 'text', text: '<b>advice</b>' }] } })
  await vi.waitFor(() => expect(host.element.querySelector('pre').textContent).toBe('<b>advice</b>'))
})

test('a card that threw while running is tried again with the result', async () => {
  vi.spyOn(console, 'error').mockImplementation(() => {})
  const host = loadClient([toolCard('ask', ({ result }) => result.meta)])
  host.show({ toolName: 'ask', block: { argsRaw } })
  await vi.waitFor(() => expect(host.element.textContent).toMatch('could not draw'))
  host.show({ toolName: 'ask', block: { ...settled, meta: 'drawn' } })
  await vi.waitFor(() => expect(host.element.textContent).toBe('drawn'))
})

test('state does not carry over to another session, and unloading leaves nothing', () => {
  const cleanup = vi.fn()
  function View({ sessionId }) {
    useLayoutEffect(() => cleanup, [])
    return useState(sessionId)[0]
  }
  const host = loadClient([dock(View)])
  host.show()
  host.show({ sessionId: 's2' })
  expect(host.element.textContent).toBe('s2')
  expect(document.querySelector('style').textContent).toMatch('[data-confer="demo"]')
  host.unload()
  expect(cleanup).toHaveBeenCalledTimes(2)
  expect(document.querySelector('style')).toBeNull()
})

test('a session that the host cannot show is reported, not thrown', async () => {
  expect(await sessionOpener({ get: () => undefined })('gone')).toBe(false)
})

test('a message keeps its data when the host moved it from an older log, and a damaged id is no error', () => {
  const data = { kind: 'question', senders: [{ name: '账单 ???>>>', line: 'Why?' }] }
  const { id, content, source } = injectedMessage(
    { version: 0 },
    { plugin: 'demo', form: 'notice', summary: 'S', text: 'T', data },
  )
  expect(readMessage({ id, content, source })).toEqual({ text: 'T', summary: 'S', data })
  expect(readMessage({ id: 'a.confer.!', content, source }).data).toBeUndefined()
})

test('durations round without showing 60 of a unit', () => {
  const durations = [-5, 420, 9990, 59_700, 185_000, 3_720_000].map((milliseconds) => formatDuration(milliseconds))
  expect(durations).toEqual(['0s', '0.4s', '10s', '1m 0s', '3m 5s', '1h 2m'])
})
