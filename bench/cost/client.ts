import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { gzipSync } from 'node:zlib'
import { App, launchBrowser } from '@dsh-confer/testkit/browser'
import { type Host, REPO_ROOT } from '@dsh-confer/testkit/host'
import { round } from '../statistics.ts'
import { callTool, deliberateCall, PLUGINS } from '../suite.ts'
import type { Finding } from './finding.ts'
import { timedTurn } from './timed-turn.ts'

const IDLE_MS = 10_000
const OUR_ROUTES = /^\/(dsh-|advisor-group)/

export function bundleSizes(): Finding[] {
  return PLUGINS.map((plugin) => {
    const bundle = readFileSync(join(REPO_ROOT, 'packages', plugin, 'lib/client.js'))
    const value = round(gzipSync(bundle).length / 1000)
    return { what: `${plugin} client (KB gzipped)`, value, reach: 45, detail: `of ${round(bundle.length / 1000)} KB` }
  })
}

/** Watches a page that shows a finished card of each tool. */
export async function idleRequests(host: Host): Promise<Finding> {
  const sessionId = await host.rpc.createSession()
  const steps = [
    callTool('list_sessions', {}),
    deliberateCall('Sum up the notes.', 'Read the first only.'),
    callTool('ask_advisors', { question: 'How should the notes be kept?' }),
  ]
  await timedTurn(host, sessionId, { steps })

  await using browser = await launchBrowser()
  const app = await App.create(browser, host)
  await app.open(sessionId)
  await app.see('3 of 3 advisors')
  await app.openRuns()
  await app.see('All advise simplicity')
  await sleep(2000)
  const before = app.requests.length
  await sleep(IDLE_MS)
  const ours = app.requests.slice(before).filter((url) => OUR_ROUTES.test(new URL(url).pathname))
  return { what: 'Requests from an idle page', value: ours.length, reach: 0, detail: `in ${IDLE_MS / 1000} s` }
}
