import type { Browser } from 'playwright-core'
import which from 'which'

const CANDIDATES = [
  // First, because it does not also draw a browser window for each tab.
  'chromium-headless-shell',
  'chromium',
  'chromium-browser',
  'google-chrome',
  'google-chrome-stable',
  'chrome',
  '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome',
  '/Applications/Chromium.app/Contents/MacOS/Chromium',
  'C:\\Program Files\\Google\\Chrome\\Application\\chrome.exe',
]

export const NO_BROWSER =
  'No Chromium or Chrome was found. Install one (`sudo apt install chromium`, or `brew install --cask google-chrome`), ' +
  'or set CHROME_BIN to its path.'

export function findChromium(): string | undefined {
  const setting = process.env.CHROME_BIN
  const found = (setting ? [setting] : CANDIDATES).map((name) => which.sync(name, { nothrow: true })).find(Boolean)
  if (setting && !found) throw new Error(`CHROME_BIN is ${setting}, which is not an executable file.`)
  return found ?? undefined
}

/** A headless browser that can reach loopback only. */
export async function launchBrowser(): Promise<Browser> {
  const executablePath = findChromium()
  if (!executablePath) throw new Error(NO_BROWSER)
  const { chromium } = await import('playwright-core')
  return chromium.launch({
    executablePath,
    args: [
      '--disable-gpu',
      '--disable-quic',
      '--no-proxy-server',
      '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost',
    ],
  })
}
