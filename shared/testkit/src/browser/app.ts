import { tmpdir } from 'node:os'
import { join } from 'node:path'
import type { Browser, Locator, Page } from 'playwright-core'
import type { Host } from '../host/host.ts'

const ACTION_TIMEOUT_MS = 60_000
const ACCOUNT_MENU = /^(Account menu|账号菜单)$/
const SETTINGS = /^(Settings|设置)$/
const STOP = /^(Stop generating|停止生成)$/

/** DSH Web in one browser tab. For anything else, use `page`. */
export class App {
  readonly page: Page
  /** Uncaught exceptions and `console.error` text, without failed loads. */
  readonly errors: string[] = []
  /** The URL of every request that the page made. */
  readonly requests: string[] = []
  readonly #host: Host

  private constructor(page: Page, host: Host) {
    this.page = page
    this.#host = host
    page.on('pageerror', (error) => this.errors.push(error.stack ?? error.message))
    page.on('console', (message) => {
      const isFailedLoad = /^(Failed to load resource|WebSocket connection)/.test(message.text())
      if (message.type() === 'error' && !isFailedLoad) this.errors.push(message.text())
    })
    page.on('request', (request) => this.requests.push(request.url()))
  }

  /** A blank tab with storage of its own. Call `open` next. */
  static async create(browser: Browser, host: Host): Promise<App> {
    // Without a GPU, animations are most of what a running Turn costs the page.
    const context = await browser.newContext({
      locale: 'en-US',
      reducedMotion: 'reduce',
      viewport: { width: 1280, height: 900 },
    })
    context.setDefaultTimeout(ACTION_TIMEOUT_MS)
    return new App(await context.newPage(), host)
  }

  get composer(): Locator {
    return this.page.locator('textarea:enabled, [contenteditable=true][role=textbox]').last()
  }

  /** Loads the app on a session, by default a new one, and returns its id. Also serves as a reload. */
  async open(sessionId?: string): Promise<string> {
    const id = sessionId ?? (await this.#host.rpc.createSession())
    // The app restores its last session from storage, so write that from a page where the app is not running.
    const blank = `${this.#host.url}/blank`
    await this.page.route(blank, (route) => route.fulfill({ contentType: 'text/html', body: '' }), { times: 1 })
    await this.page.goto(blank)
    await this.page.evaluate(
      (value) => localStorage.setItem('dsh.sessions.current', value),
      JSON.stringify({ sessionId: id }),
    )
    const [name, value] = this.#host.rpc.cookie.split('=')
    if (name && value) await this.page.context().addCookies([{ name, value, url: this.#host.url }])
    const history = this.#host.line === '0.1' && this.page.waitForResponse('**/api/session.history')
    await Promise.all([history, this.page.goto(this.#host.url)])
    await this.composer.waitFor()
    return id
  }

  /** Types into the composer and presses Enter. It does not wait for the answer. */
  async send(text: string): Promise<void> {
    await this.composer.fill(text)
    await this.composer.press('Enter')
  }

  async pressStop(): Promise<void> {
    const stop = this.page.getByRole('button', { name: STOP })
    await stop.click()
    await stop.waitFor({ state: 'hidden' })
  }

  /** Waits until the text is on the page. */
  async see(text: string | RegExp): Promise<void> {
    await this.page.getByText(text).filter({ visible: true }).first().waitFor()
  }

  /** The last line under an answer with this label. */
  line(label: string | RegExp): Locator {
    return this.page.locator('.cf-line', { has: this.page.getByRole('button', { name: label }) }).last()
  }

  /** Opens the card of a finished Turn's run from its line. DSH 0.1 has no such line, and leaves the card in view. */
  async openRun(label: string | RegExp): Promise<void> {
    if (this.#host.line === '0.1') return
    const head = this.line(label).getByRole('button', { name: label }).first()
    if ((await head.getAttribute('aria-expanded')) === 'false') await head.click()
  }

  /** Opens the card behind every line that is closed. */
  async openRuns(): Promise<void> {
    const closed = this.page.locator('.cf-line .cf-line-head[aria-expanded=false]').first()
    while (await closed.isVisible()) await closed.click()
  }

  /** In a window 420 px wide, the text of ours in the chat that is off the screen or cut short. */
  async unreadableWhenNarrow(): Promise<string[]> {
    const size = this.page.viewportSize()!
    await this.page.setViewportSize({ width: 420, height: size.height })
    // The host's sidebar slides shut.
    await this.page.waitForTimeout(600)
    const unreadable = await this.page
      .locator('[data-confer] :is(span, button, p):not(.cf-card-summary, .ag-topic, .ag-arguments)')
      .filter({ visible: true })
      .evaluateAll((elements) =>
        elements
          .filter(
            (element) => element.getBoundingClientRect().right > 420 || element.scrollWidth > element.clientWidth + 1,
          )
          .map((element) => element.textContent ?? ''),
      )
    await this.page.setViewportSize(size)
    return unreadable
  }

  /** Opens a section by its name in the settings navigation, and returns the dialog. */
  async openSettings(section: string | RegExp): Promise<Locator> {
    const dialog = this.page.getByRole('dialog', { name: SETTINGS })
    if (!(await dialog.isVisible())) {
      const inMenu = this.#host.line === '0.2'
      if (inMenu) await this.page.getByRole('button', { name: ACCOUNT_MENU }).click()
      await this.page.getByRole(inMenu ? 'menuitem' : 'button', { name: /^(Settings|设置)/ }).click()
    }
    await dialog.getByRole('navigation').getByRole('button', { name: section, exact: true }).click()
    return dialog
  }

  async closeSettings(): Promise<void> {
    await this.page.keyboard.press('Escape')
    await this.page.getByRole('dialog', { name: SETTINGS }).waitFor({ state: 'hidden' })
  }

  async setTheme(theme: 'light' | 'dark'): Promise<void> {
    await this.#host.rpc.updateSettings('ui-theme', { preference: theme })
    await this.page.locator('body[data-ds-dark-theme]').waitFor({ state: theme === 'dark' ? 'attached' : 'detached' })
  }

  async setLocale(locale: 'en' | 'zh'): Promise<void> {
    await this.#host.rpc.updateSettings('locale', { preference: locale })
    await this.page.locator(`html[lang^=${locale}]`).waitFor()
  }

  /** Saves `<name>.png` in `SCREENSHOT_DIR`, or else in the temp folder's `confer-screenshots`, and returns its path. */
  async screenshot(name: string, target: Page | Locator = this.page): Promise<string> {
    const path = join(process.env.SCREENSHOT_DIR ?? join(tmpdir(), 'confer-screenshots'), `${name}.png`)
    await target.screenshot({ path, animations: 'disabled' })
    return path
  }

  close(): Promise<void> {
    return this.page.context().close()
  }
}
