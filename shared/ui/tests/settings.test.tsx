import { expect, onTestFinished, test, vi } from 'vitest'
import { Button, Setting, useSettings } from '../src/index.ts'
import { openSettings } from './settings-page.ts'

test('saves every kind of field, however quickly they follow each other', async () => {
  const page = await openSettings()
  page.input('enabled').click()
  await page.enter('rounds', '4')
  await page.enter('mode', 'observe')
  await page.enter('tags', ' a \n\nb')
  await page.enter('reviewer', 'hub/org/big')
  await page.enter('driver', 'hub/org/big')
  await expect.poll(page.saved).toEqual({
    enabled: false,
    rounds: 4,
    mode: 'observe',
    tags: ['a', 'b'],
    reviewer: 'hub/org/big',
    driver: { provider: 'hub', model: 'org/big' },
  })
})

test.each([
  ['9', 'Enter 5 or less.'],
  ['0', 'Enter 1 or more.'],
  ['1.5', 'Enter a whole number.'],
  ['many', 'Enter a number.'],
])('keeps %s on screen with the reason, and sends nothing', async (typed, reason) => {
  const page = await openSettings()
  await page.enter('rounds', typed)
  expect(page.row('rounds').querySelector('[role=alert]').textContent).toBe(reason)
  expect(page.input('rounds').value).toBe(typed)
  await page.enter('note', 'next')
  await expect.poll(page.saved).toEqual({ note: 'next' })
})

test('shows a refusal beside the field until it is discarded', async () => {
  const page = await openSettings()
  page.server.refuse = 'too rude'
  await page.enter('note', 'typed')
  await expect.poll(() => page.row('note').textContent).toMatch('Not saved: too rude')
  expect(page.input('note').value).toBe('typed')
  await page.press('Discard')
  expect(page.input('note').value).toBe('')
})

test('a stale revision loses neither change, nor text that is being typed', async () => {
  const page = await openSettings()
  Object.assign(page.server, { saved: { mode: 'hold' }, revision: 5 })
  await page.enter('rounds', '3')
  await page.type('note', 'half')
  await expect.poll(page.saved).toEqual({ mode: 'hold', rounds: 3 })
  await expect.poll(() => page.input('mode').value).toBe('hold')
  expect(page.input('note').value).toBe('half')
})

test('saves typed text when the page closes', async () => {
  const page = await openSettings()
  await page.type('note', 'last words')
  page.unload()
  await expect.poll(page.saved).toEqual({ note: 'last words' })
})

test.each([
  ['1,000', 1000],
  ['１０００', 1000],
  ['２，５００，０００', 2_500_000],
  [' 12 000 ', 12_000],
])('reads a cap typed as %s', async (typed, perTurn) => {
  const page = await openSettings()
  await page.enter('perTurn', typed)
  await expect.poll(() => page.server.caps.perTurn).toBe(perTurn)
})

test.each(['1,5', '0,500', '1,0000'])('does not guess what %s means', async (typed) => {
  const page = await openSettings()
  await page.enter('perTurn', typed)
  expect(page.row('perTurn').querySelector('[role=alert]').textContent).toBe('Enter a number.')
})

test('reports the saves that fail as the page closes, and has the edits when it opens again', async () => {
  const page = await openSettings()
  await page.type('note', 'Nobody')
  await page.type('rounds', '9')
  await page.type('perDay', 'lots')
  page.close()
  await expect.poll(page.notice).toMatch(/Not saved in Demo.*rounds: It is unfinished.*note: no such name/)
  await expect.poll(page.notice).toMatch('Token cap per day: It is unfinished')

  await page.open()
  expect(page.notice()).toBe('')
  expect(['note', 'rounds', 'perDay'].map((path) => page.input(path).value)).toEqual(['Nobody', '9', 'lots'])
})

test('a kept edit gives way to what was saved elsewhere while the page was closed', async () => {
  const page = await openSettings()
  await page.type('note', 'Nobody')
  page.close()
  await expect.poll(page.notice).toMatch('note')
  page.server.saved = { note: 'from another tab' }
  await page.open()
  expect(page.input('note').value).toBe('from another tab')
})

test('a blank row blocks no other edit, and closing on it reports nothing', async () => {
  const page = await openSettings({ patch: { people: [{ name: 'A' }, { name: 'B' }] } })
  await page.press('Add to people')
  await page.press('Remove A')
  await page.press('Remove')
  await expect.poll(page.saved).toEqual({ people: [{ name: 'B' }] })
  expect(page.row('people').textContent).toMatch('Item 2')
  await page.type('note', 'last')
  page.close()
  await expect.poll(() => page.saved().note).toBe('last')
  await page.open()
  expect(page.notice()).toBe('')
})

test.each([
  ['an invalid', ''],
  ['a refused', 'Nobody'],
])('%s edit keeps its item as it was saved, while the others change around it', async (_kind, name) => {
  const page = await openSettings({ patch: { people: [{ name: 'A', age: 1 }, { name: 'B' }, { name: 'C' }] } })
  await page.press('A')
  await page.enter('people.0.name', name)
  await expect.poll(() => page.row('people').textContent).toMatch(/not saved/i)
  await page.press('Move B up')
  await page.press('Remove C')
  await page.press('Remove')
  await expect.poll(page.saved).toEqual({ people: [{ name: 'B' }, { name: 'A', age: 1 }] })
  page.close()
  await expect.poll(page.notice).toMatch('people')

  await page.open()
  await page.press(name || 'Item 2')
  await page.enter('people.1.name', 'Z')
  await expect.poll(page.saved).toEqual({ people: [{ name: 'B' }, { name: 'Z', age: 1 }] })
})

test('status and the caps follow the server while the page is open', async () => {
  vi.useFakeTimers({ toFake: ['setInterval', 'clearInterval'] })
  onTestFinished(() => vi.useRealTimers())
  const page = await openSettings()
  Object.assign(page.server, { available: true, caps: { perTurn: 40, perDay: 9 } })
  await vi.waitFor(
    () => {
      vi.advanceTimersByTime(2000)
      expect(page.element.textContent).toMatch('No providerAvailable')
      expect(page.input('perTurn').value).toBe('40')
    },
    { timeout: 20_000 },
  )
})

test('resets to the default', async () => {
  const page = await openSettings()
  await page.enter('rounds', '3')
  await page.press('Reset rounds')
  await expect.poll(page.saved).toEqual({})
  expect(page.input('rounds').value).toBe('2')
})

test('empties text that a patch sets, and says why it cannot unset a choice', async () => {
  const page = await openSettings({ patch: { reviewer: 'old/model', mode: 'hold' } })
  expect(page.input('reviewer').value).toBe('old/model')
  await page.enter('reviewer', '')
  await page.enter('mode', '')
  await expect.poll(page.saved).toEqual({ reviewer: '' })
  await expect.poll(() => page.row('mode').textContent).toMatch('A patch file sets this')
})

test('a secret leaves the page once saved, and can be cleared', async () => {
  const page = await openSettings()
  await page.enter('jev.key', 'hunter2')
  await expect.poll(() => page.input('jev.key').placeholder).toMatch('Saved')
  expect(page.server.saved.jev).toEqual({ key: 'hunter2' })
  expect(page.input('jev.key').value).toBe('')
  await page.press('Clear key')
  await expect.poll(page.saved).toEqual({ jev: {} })
})

test('a list item is saved once it is complete, and can be moved and removed', async () => {
  const page = await openSettings({ patch: { people: [{ name: 'A' }] } })
  await page.press('Add to people')
  await page.enter('people.1.age', '3')
  expect(page.row('people.1.name').textContent).toMatch('required')
  expect(page.server.revision).toBe(0)
  await page.enter('people.1.name', 'B')
  await page.press('Move B up')
  await expect.poll(page.saved).toEqual({ people: [{ name: 'B', age: 3 }, { name: 'A' }] })
  await page.press('Remove A')
  await page.press('Keep')
  expect(page.row('people').textContent).not.toMatch('its settings?')
  await page.press('Remove B')
  await page.press('Remove')
  await expect.poll(page.saved).toEqual({ people: [{ name: 'A' }] })
})

test('asks before it overwrites a list that was changed elsewhere', async () => {
  const page = await openSettings({ patch: { people: [{ name: 'A' }, { name: 'B' }] } })
  Object.assign(page.server, { saved: { people: [{ name: 'C' }] }, revision: 1 })
  await page.press('Remove A')
  await page.press('Remove')
  await expect.poll(() => page.row('people').textContent).toMatch('changed elsewhere')
  expect(page.server.saved.people).toEqual([{ name: 'C' }])
  await page.press('Try again')
  await expect.poll(page.saved).toEqual({ people: [{ name: 'B' }] })
})

test('a plugin can wrap an editor and reload the view', async () => {
  const editors = { 'people.*': (props) => ['Custom', <Setting {...props} />] }
  const After = () => <Button onClick={useSettings().reload}>Reload</Button>
  const page = await openSettings({ options: { editors, After } })
  page.server.saved = { people: [{ name: 'A' }] }
  await page.press('Reload')
  await page.press('A')
  expect(page.row('people').textContent).toMatch('Custom')
  expect(page.input('people.0.name').value).toBe('A')
})

test('shows warnings, usage and status, and locks a read-only form', async () => {
  const page = await openSettings({
    view: {
      writable: false,
      whyReadOnly: { en: 'A patch sets it.', zh: '由补丁设置。' },
      warnings: ['Unknown key "ronds".'],
    },
  })
  expect(page.element.querySelector('fieldset').disabled).toBe(true)
  expect(page.element.textContent).toMatch(
    /A patch sets it.*Unknown key "ronds".*This plugin200 tokens.*1\.2K tokens.*Asks7.*No providerOff/,
  )
  page.setLanguage('zh')
  expect(page.entries[0].label()).toBe('演示')
  expect(page.row('note').textContent).toMatch('note（中）')
})

test('changing one cap leaves the other as the ledger has it', async () => {
  const page = await openSettings()
  page.server.caps = { perTurn: null, perDay: 77 }
  await page.enter('perTurn', '500')
  await expect.poll(() => page.input('perDay').value).toBe('77')
  await page.enter('perDay', '')
  await expect.poll(() => page.server.caps).toEqual({ perTurn: 500, perDay: null })
})
