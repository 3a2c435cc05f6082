import { readFileSync } from 'node:fs'
import { useBrowser, useHost } from '@dsh-confer/testkit/e2e'
import { describe, expect, test } from 'vitest'
import { advisorRow, PLUGINS } from '../../suite.ts'
import { FILES, peerSession, REQUEST, seeEverything, useEverything } from './everything.ts'
import { layoutFaults } from './layout.ts'

const PAGE = 'Second opinions'
const OUR_PAGES = /^(Second opinions|Self-review|Deliberation|Advisor group|Swarm)$/

const runsOf = (dialog, plugin = '') => dialog.getByRole('article', { name: new RegExp(`^${plugin}`) })
const scoreOf = (dialog, name) => dialog.getByRole('row', { name: new RegExp(`^${name}`) }).getByRole('cell')
const pagesIn = (dialog) => dialog.getByRole('navigation').getByRole('button', { name: OUR_PAGES }).allInnerTexts()

/** Presses Tab until `target` has the focus, and then the key. */
async function pressByKeyboard(page, target, key = 'Enter') {
  await target.waitFor()
  for (let tabs = 0; !(await target.evaluate((element) => element === document.activeElement)); tabs++) {
    expect(tabs).toBeLessThan(120)
    await page.keyboard.press('Tab')
  }
  await page.keyboard.press(key)
}

describe.each([
  ['the newest host', undefined],
  ['DSH 0.1', '0.1'],
])('on %s', (_name, dsh) => {
  const host = useHost({ dsh, plugins: PLUGINS, patch: [advisorRow({ maxRounds: 1 })], files: FILES })
  const inBrowser = useBrowser(host)

  test(
    'the page lists the runs of all four, and rates, prices, filters, exports and deletes by keyboard',
    inBrowser(async (app) => {
      const { page } = app
      const shot = (name) => app.screenshot(`history-${host.line}-${name}`)
      useEverything(host, await peerSession(host))
      await app.open()
      await app.send(REQUEST)
      await seeEverything(app)
      await page.locator('.ag-crt').getByRole('button', { name: 'Useful' }).click()
      await page.locator('.ag-crt').getByRole('button', { name: 'Useful', pressed: true }).waitFor()
      await shot('card')

      const dialog = await app.openSettings(PAGE)
      const press = (scope, name) => pressByKeyboard(page, scope.getByRole('button', { name, exact: true }).first())
      await expect.poll(() => runsOf(dialog).count()).toBe(6)
      expect(await pagesIn(dialog)).toEqual([PAGE, 'Self-review', 'Deliberation', 'Advisor group', 'Swarm'])
      await press(runsOf(dialog, 'self-review'), 'Wrong')
      const counts = async (plugin) => (await scoreOf(dialog, plugin).allInnerTexts()).slice(0, 5).join(' ')
      await expect.poll(() => counts('self-review')).toBe('2 1 0 1 0')
      expect(await counts('advisor-group')).toBe('1 1 1 0 0')

      expect(await scoreOf(dialog, 'swarm').last().innerText()).toBe('–')
      await pressByKeyboard(page, dialog.getByText('Prices', { exact: true }))
      for (const kind of ['Input', 'Output']) {
        await pressByKeyboard(page, dialog.getByLabel(kind, { exact: true }).first(), '2')
        await page.keyboard.press('Enter')
      }
      await expect.poll(() => scoreOf(dialog, 'deliberation').last().innerText()).toMatch(/^\$0\.\d+$/)

      await dialog.getByRole('heading', { name: PAGE }).scrollIntoViewIfNeeded()
      await shot('light')
      await app.setTheme('dark')
      await app.setLocale('zh')
      await app.see('记分卡')
      await page.locator('.cf-run').last().scrollIntoViewIfNeeded()
      await shot('dark-zh')
      await page.setViewportSize({ width: 420, height: 900 })
      await expect.poll(() => page.locator('.cf-page').evaluate(layoutFaults)).toEqual([])
      await app.setLocale('en')
      await app.setTheme('light')
      await app.see('Scorecard')
      await expect.poll(() => page.locator('.cf-page').evaluate(layoutFaults)).toEqual([])
      await shot('narrow')
      await page.setViewportSize({ width: 1280, height: 900 })

      await pressByKeyboard(page, dialog.getByRole('combobox', { name: 'Plugin' }), 'ArrowDown')
      await expect.poll(() => runsOf(dialog).count()).toBe(1)
      await pressByKeyboard(page, dialog.getByRole('combobox', { name: 'Plugin' }), 'ArrowUp')
      await expect.poll(() => runsOf(dialog).count()).toBe(6)

      async function exported(name) {
        const [download] = await Promise.all([page.waitForEvent('download'), press(dialog, name)])
        return readFileSync(await download.path(), 'utf8').trim()
      }
      expect((await exported('Export JSON Lines')).split('\n').map(JSON.parse)).toHaveLength(6)
      expect(await exported('Export CSV')).toContain('All advise simplicity.')
      expect(JSON.parse(await exported('Export rated reviews')).draft).toContain('They come to 122.')

      await press(runsOf(dialog, 'advisor-group'), 'Delete')
      // Long enough not to be the second half of a double click.
      await page.waitForTimeout(500)
      await page.keyboard.press('Enter')
      await expect.poll(() => runsOf(dialog).count()).toBe(5)
      expect(await page.evaluate(() => document.activeElement.closest('.cf-page') !== null)).toBe(true)

      await press(runsOf(dialog, 'self-review'), 'Shipping rules')
      await dialog.waitFor({ state: 'hidden' })
      await app.send('/confer')
      await app.see('Automatic review is off')
      await shot('command')
      expect(app.errors).toEqual([])
    }),
  )

  test('/confer says the same headless', async () => {
    host.model.use(() => 'The model was asked.')
    const { stdout, exitCode } = await host.headless('/confer')
    expect(stdout).toMatch(/self-review: 2 runs, 1 raised \(0 useful, 1 wrong\)[^]+Automatic review is off/)
    expect(Number(/add ([\d,]+) characters/.exec(stdout)[1].replace(',', ''))).toBeLessThanOrEqual(6500)
    expect([exitCode, host.model.requests]).toEqual([0, []])
  })

  test(
    'one plugin alone serves the page, and deletes only its own runs',
    inBrowser(async (app) => {
      await host.stop()
      host.patch = []
      await host.remove('self-review', 'deliberation', 'advisor-group')
      await host.start()
      await app.open()

      const dialog = await app.openSettings(PAGE)
      await runsOf(dialog, 'deliberation').getByText('its plugin is not in this profile').waitFor()
      expect(await pagesIn(dialog)).toEqual([PAGE, 'Swarm'])
      await dialog.getByRole('button', { name: 'Delete all' }).click()
      await app.page.waitForTimeout(500)
      await dialog.getByRole('button', { name: 'Yes, delete' }).click()
      await expect.poll(() => runsOf(dialog).count()).toBe(3)
      expect(await runsOf(dialog, 'swarm').count()).toBe(0)
      expect(app.errors).toEqual([])
    }),
  )
})
