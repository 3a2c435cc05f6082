import { expectSessionSurvivesRemoval, useBrowser, useHost } from '@dsh-confer/testkit/e2e'
import { expect, test } from 'vitest'
import { advisorRow, PLUGINS } from '../../suite.ts'
import { FILES, peerSession, REQUEST, seeEverything, useEverything } from './everything.ts'

const host = useHost({ dsh: '0.1', plugins: PLUGINS, patch: [advisorRow({ maxRounds: 1 })], files: FILES })
const inBrowser = useBrowser(host)

test(
  'on DSH 0.1 each plugin does its work and shows it once, and the session outlives them all',
  inBrowser(async (app) => {
    useEverything(host, await peerSession(host))
    const sessionId = await app.open()
    await app.send(REQUEST)

    await seeEverything(app)
    expect(await app.page.getByText('All advise simplicity.').filter({ visible: true }).count()).toBe(1)
    expect(await app.page.locator('.cf-line').allInnerTexts()).toEqual(['Corrected'])
    for (const name of ['Self-review', 'Deliberation', 'Advisor group', 'Swarm']) {
      await (await app.openSettings(name)).getByText('DSH 0.1.0-rc.8').waitFor()
    }
    expect(app.errors).toEqual([])

    await expectSessionSurvivesRemoval(host, { plugin: PLUGINS, sessionId, app })
  }),
)
