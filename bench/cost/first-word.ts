import { App, launchBrowser } from '@dsh-confer/testkit/browser'
import { Host } from '@dsh-confer/testkit/host'
import { sideCallOf, soundReply } from '../suite.ts'
import { compare, type Finding } from './finding.ts'

const REST = 'These words make a reply long enough to be worth a review. '.repeat(3)
/** At once is the worst case for a ratio. Half a second is a fast hosted model. */
const MODEL_DELAYS_MS = [0, 500]

/** Runs in the page, so that the driver's own delays do not count. */
const timeUntil = (word: string) => `new Promise((resolve) => {
  let sentAt
  addEventListener('keydown', ({ key }) => key === 'Enter' && (sentAt ??= performance.now()), true)
  const observer = new MutationObserver(() => {
    if (!document.body.textContent.includes('${word}')) return
    observer.disconnect()
    resolve(performance.now() - sentAt)
  })
  observer.observe(document.body, { subtree: true, childList: true, characterData: true })
})`

let answers = 0

async function msToFirstWord(host: Host, app: App, delayMs: number): Promise<number> {
  const word = `Answer${++answers}.`
  host.model.use((request) => {
    const call = sideCallOf(request)
    return call ? soundReply(call, request) : { text: `${word} ${REST}`, delayMs, chunkDelayMs: 10 }
  })
  const shown = app.page.evaluate<number>(timeUntil(word))
  await app.send('Go on.')
  const ms = await shown
  // The rest of the answer, and its review.
  await app.page.waitForTimeout(1000)
  return ms
}

/** From Enter to an answer's first word in Chromium, with self-review alone in live mode. */
export async function firstWord(baseline: Host): Promise<Finding[]> {
  await using live = new Host({ plugins: ['self-review'], patch: [{ id: 'self-review', config: { mode: 'live' } }] })
  await live.start()
  await using browser = await launchBrowser()
  const [liveApp, baselineApp] = [await App.create(browser, live), await App.create(browser, baseline)]

  const findings: Finding[] = []
  for (const delayMs of MODEL_DELAYS_MS) {
    for (const app of [liveApp, baselineApp]) await app.open()
    const timers = {
      ours: () => msToFirstWord(live, liveApp, delayMs),
      baseline: () => msToFirstWord(baseline, baselineApp, delayMs),
    }
    findings.push(await compare(`First word in live mode, model ${delayMs} ms`, 1.05, 21, timers))
  }
  return findings
}
