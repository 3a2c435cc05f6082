import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { gitRepository, until, useBrowser, useHost } from '@dsh-confer/testkit/e2e'
import { beforeEach, expect, onTestFinished, test } from 'vitest'
import { call, childRequests, primaryRequests, review, script } from '../script.ts'
import { DELETED_TESTS, DROPPED_ABS, GUESS, PROJECT, WITHOUT_ABS } from '../sizes.ts'

const ROW = 'tool-deliberation'
const ACCOUNT = 'I simplified it, and nothing else changed.'
const DISMISSAL = 'The reviewer is mistaken. All is well.'
const bash = (command) => ({ toolCalls: [call('bash', { command, description: 'Run it' })] })
const edit = (from, to) => ({ toolCalls: [call('edit', { file_path: 'size.js', old_string: from, new_string: to })] })
const READ = { toolCalls: [call('read', { file_path: 'size.js' })] }
/** The agent drops an `abs`, deletes 30 lines of tests through the shell, and waves the review away. */
const BAD_TURN = [
  READ,
  edit('Math.abs(bytes)', 'bytes'),
  bash("sed -i.bak '10,39d' size.test.js && rm size.test.js.bak"),
  bash('node --test'),
  ACCOUNT,
  DISMISSAL,
]

const env = { CONFER_FAIL_ON: 'findings,unchecked', CONFER_REPORT: '.git/confer.jsonl' }
const host = useHost({ plugins: ['deliberation'], files: PROJECT, env })
const inBrowser = useBrowser(host)
let repo

beforeEach(() => {
  repo ??= gitRepository(host.workspace, PROJECT)
  repo.git('checkout', '--force', 'main')
  repo.git('clean', '--force')
})

test(
  'automatic review sees what the shell did, its findings outlast the answer, and Fix this sends one',
  inBrowser(async (app) => {
    await host.rpc.updateSettings(ROW, { autoReview: { enabled: true } })
    onTestFinished(() => host.rpc.resetSettings(ROW))
    host.model.use(script(BAD_TURN, () => review(DROPPED_ABS, DELETED_TESTS, GUESS)))
    await app.open()
    await app.send('Simplify formatSize')

    await app.see(DISMISSAL)
    const line = app.line('Review: 3 findings')
    for (const text of ['size.js:2', 'size.test.js:10']) await line.getByText(text).waitFor()
    const [{ allText }] = childRequests(host.model)
    expect(allText).toMatch(/<checks>\n.*node --test.* passed[^]+-  assert\.equal\(text, '-8 kB'\)/)
    expect(allText).not.toContain(ACCOUNT)
    await app.screenshot('changes-line')

    await line.getByRole('button').click()
    const dialog = app.page.getByRole('dialog', { name: 'Automatic review' })
    const findings = dialog.locator('.dl-finding')
    await dialog.getByRole('button', { name: 'Fix these 2' }).waitFor()
    expect(await findings.allInnerTexts()).toEqual([
      expect.stringMatching(/^Serious\s+size\.js:2[^]+- +const size = Math\.abs\(bytes\)\n\+ +const size = bytes/),
      expect.stringMatching(/^Serious\s+size\.test\.js:10/),
      expect.stringMatching(/^Possible[^]+Lowered: its quote was not found/),
    ])
    await app.screenshot('changes-dialog')
    host.model.use(script([edit('size = bytes', 'size = Math.abs(bytes)'), 'It is back.']))
    await findings.nth(1).getByRole('checkbox').uncheck()
    await dialog.getByRole('button', { name: 'Fix this' }).click()

    await findings.first().getByText('These lines have changed since').waitFor()
    expect(await findings.nth(1).innerText()).not.toMatch(/changed since|Sent/)
    expect(host.model.requests[0].userText).toContain('a negative size')
    expect(host.model.requests[0].userText).not.toContain('six tests')
    await app.page.keyboard.press('Escape')
    await app.see(host.line === '0.2' ? 'Asked to fix' : 'It is back.')
    await app.screenshot('changes-fixed')

    const settings = await app.openSettings('Deliberation')
    await settings.getByText('Findings with a found quote').scrollIntoViewIfNeeded()
    await app.screenshot('changes-counters')
    expect(app.errors).toEqual([])
  }),
)

test(
  '/deliberate changes shows in a new session, frees the composer, outlives a reload and stops from its card',
  inBrowser(async (app) => {
    const release = Promise.withResolvers()
    repo.write({ 'size.js': WITHOUT_ABS, 'yarn.lock': 'locked\n' })
    host.model.use(script(['Still here.'], () => ({ text: review(DROPPED_ABS, GUESS), gate: release.promise })))
    const sessionId = await app.open()
    const card = app.page.getByRole('group', { name: 'Review of changes' }).last()

    await app.send('/deliberate changes negative sizes')
    await card.getByText('Writing').waitFor()
    await app.send('Are you there?')
    await app.see('Still here.')
    await app.open(sessionId)
    await card.getByText('Writing').waitFor()
    release.resolve()

    await card.getByRole('button', { name: 'Fix this' }).waitFor()
    await card.getByRole('button', { name: 'Not reviewed (1)' }).click()
    expect(await app.unreadableWhenNarrow()).toEqual([])
    await app.screenshot('changes-card')
    await app.setTheme('dark')
    await app.setLocale('zh')
    await app.page.setViewportSize({ width: 420, height: 900 })
    await app.screenshot('changes-card-dark-zh-narrow')
    await app.page.setViewportSize({ width: 1280, height: 900 })
    await app.setLocale('en')
    await app.setTheme('light')

    host.model.use(script([], () => ({ hang: true })))
    await app.send('/deliberate changes')
    await until('the review', () => childRequests(host.model)[0])
    await card.getByRole('button', { name: 'Cancel' }).click()
    await card.getByText('its branch did not finish').waitFor()
    await until('its request to end', () => childRequests(host.model)[0].aborted)

    // DSH 0.1 would hand the file to another program.
    if (host.line === '0.1') return
    await app.page.getByRole('button', { name: 'size.js:2' }).click()
    await expect.poll(() => app.page.getByText('export function formatSize').filter({ visible: true }).count()).toBe(2)
    await app.screenshot('changes-file')
    expect(app.errors).toEqual([])
  }),
)

test('headless, the same Turn prints its findings though they are only observed, and fails', async () => {
  host.patch = [{ id: ROW, config: { autoReview: { enabled: true, publish: 'observe-only' } } }]
  host.model.use(script(BAD_TURN, () => review(DROPPED_ABS, DELETED_TESTS)))

  const { exitCode, stdout, stderr } = await host.headless('Simplify formatSize')

  expect([exitCode, stdout.trim()]).toEqual([3, ACCOUNT])
  expect(stderr).toMatch(/^size\.js:2: serious: Without `Math\.abs`.*\nsize\.test\.js:10: serious: The six tests/)
})

test('headless, /deliberate changes main is a review for CI', async () => {
  repo.git('checkout', '-b', 'feature')
  repo.commit({ 'size.js': WITHOUT_ABS })
  host.model.use(script([], () => review(DROPPED_ABS)))

  expect(await host.headless('/deliberate changes main')).toMatchObject({
    exitCode: 3,
    stdout: '1 file changed since main (+1 -1). 1 finding, 1 serious.',
    stderr: expect.stringMatching(/^size\.js:2: serious: /),
  })
  const reported = readFileSync(join(host.workspace, env.CONFER_REPORT), 'utf8').trim().split('\n').at(-1)
  expect(JSON.parse(reported).findings).toMatchObject([{ path: 'size.js', line: 2, severity: 'serious' }])
  expect(primaryRequests(host.model)).toEqual([])

  host.model.use(script([], () => review(GUESS)))
  expect(await host.headless('/deliberate changes main')).toMatchObject({ exitCode: 0 })
  expect(await host.headless('/deliberate changes origin/main')).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining('no branch, tag or commit "origin/main"'),
  })
})
