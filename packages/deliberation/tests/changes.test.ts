import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { gitRepository, until } from '@dsh-confer/testkit'
import { describe, expect, test } from 'vitest'
import { mount } from './mount.ts'
import { audit, call, childRequests, deliberate, INCUMBENT, onLine, packet, primaryRequests } from './script.ts'
import { REASONING, review, roleOf, script } from './script.ts'
import { DROPPED_ABS, GUESS, PROJECT, WITHOUT_ABS } from './sizes.ts'

const ACCOUNT = 'I only simplified it.'
const EDIT = {
  reasoning: REASONING,
  text: ACCOUNT,
  toolCalls: [call('edit', { file_path: 'size.js', old_string: 'Math.abs(bytes)', new_string: 'bytes' })],
}
const changeReview = (fields = {}) => ({ label: 'diff', role: 'change-review', ...fields })
const longFile = (name) => Array.from({ length: 40 }, (_, line) => `const ${name}${line} = ${line}\n`).join('')

async function inProject(config = {}, { git = true, ...options } = {}) {
  const mounted = await mount(config, options)
  const { host } = mounted
  const repo = git && gitRepository(host.workspace, PROJECT)
  if (!git) writeFileSync(join(host.workspace, 'size.js'), PROJECT['size.js'])
  host.fakeTool('edit', () => (writeFileSync(join(host.workspace, 'size.js'), WITHOUT_ABS), 'edited'))
  host.model.use(script([], () => review(DROPPED_ABS)))
  return { ...mounted, repo, prompts: () => childRequests(host.model).map(({ userText }) => userText) }
}

describe('/deliberate changes', () => {
  test('needs no earlier Step, and names what it does not send', async () => {
    const { host, repo, command, prompts } = await inProject()
    repo.write({ 'size.js': WITHOUT_ABS, 'new.js': 'export const fresh = 1\n', 'yarn.lock': 'locked-text\n' })

    const { changes } = await command('/deliberate changes negative sizes')

    expect(changes).toMatchObject({
      files: 3,
      skipped: [{ path: 'yarn.lock', reason: 'lock' }],
      findings: [{ path: 'size.js', line: 2, severity: 'serious', changedSince: false }],
    })
    expect(prompts()).toEqual([
      expect.stringMatching(/<focus>\nnegative sizes[^]+yarn\.lock[^]+1 \+export const fresh/),
    ])
    expect(prompts()[0]).not.toContain('locked-text')
    expect(childRequests(host.model)[0].toolNames).toEqual(['read'])
    expect(primaryRequests(host.model)).toEqual([])
  })

  test('takes a first word that is a ref, and is never clean for a ref that is missing', async () => {
    const { repo, command, prompts } = await inProject()
    repo.git('checkout', '-b', 'feature')
    repo.commit({ 'size.js': WITHOUT_ABS })

    expect(await command('/deliberate changes')).toMatchObject({ branches: [], changes: { files: 0 } })
    expect((await command('/deliberate changes mian')).why.en).toContain('no branch, tag or commit "mian"')
    repo.write({ 'notes.txt': 'dirty\n' })
    for (const ref of ['origin/main', 'master', '--output=x', 'main~9']) {
      expect((await command(`/deliberate changes ${ref}`)).why.zh).toContain(`“${ref}”`)
    }
    expect((await command('/deliberate changes main the units')).changes).toMatchObject({ since: 'main', files: 2 })
    expect(prompts()).toEqual([expect.stringContaining('<focus>\nthe units\n')])
  })

  test("outside git it reviews the file tools' edits, and says so", async () => {
    const { host, agent, turn, prompts } = await inProject({}, { git: false, web: false })
    expect(await host.command(agent, '/deliberate changes')).toMatchObject({ kind: 'error' })
    await turn([EDIT], () => review(DROPPED_ABS), 'Simplify formatSize')

    const { text } = await host.command(agent, '/deliberate changes')

    expect(text).toMatch(/^1 file changed in this session \(\+1 -1\)[^]+Without git[^]+\nsize\.js:2: serious: Without/)
    expect(prompts()[0]).toContain('<request>\nSimplify formatSize\n')
  })

  test('splits a large change, shows a shared finding once, and lists what no branch finished', async () => {
    const { host, repo, command, prompts } = await inProject({ maxDiffChars: 1400 })
    repo.write(Object.fromEntries(['a', 'b', 'c', 'd'].map((name) => [`${name}.js`, longFile(name)])))
    const shared = onLine({ file: 'a.js', quote: 'const a7 = 7' })
    host.model.use(
      script([], (_role, { userText }) =>
        userText.includes('const c0') ? { error: { status: 400 } } : review(shared),
      ),
    )

    const { changes } = await command('/deliberate changes')

    expect(
      prompts()
        .map((text) => text.match(/(?<=<diff file=")\w/g).join())
        .toSorted(),
    ).toEqual(['a', 'b', 'c'])
    expect(changes.findings).toMatchObject([{ path: 'a.js', line: 8 }])
    expect(changes.skipped).toEqual([
      { path: 'c.js', reason: 'failed' },
      { path: 'd.js', reason: 'over-limit' },
    ])
  })

  test('a finding has its path from the workspace, however the reviewer wrote it', async () => {
    const { host, repo, command } = await inProject()
    repo.write({ 'size.js': WITHOUT_ABS })
    const inTests = onLine({ file: './size.test.js', quote: 'formatSize(-3000)', confidence: 70 })
    host.model.use(script([], () => review(onLine({ file: join(host.workspace, 'size.js') }), inTests)))

    expect((await command('/deliberate changes')).changes.findings).toMatchObject([
      { path: 'size.js', line: 2, foundIn: 'diff' },
      { path: 'size.test.js', line: 11, foundIn: 'file' },
    ])
  })

  test('a key in the code is a serious finding, though another provider sees and quotes it masked', async () => {
    const routes = [{ name: 'same', provider: 'second', model: 'other' }]
    const { host, repo, command, prompts } = await inProject({ routes })
    const key = ['ghp', 'x7Qm2LpR9vTz4KbW8nYc3HdJ6sFa1GeU5oXi'].join('_')
    repo.write({ 'api.js': `// The client\nconst token = '${key}'\n` })
    const leak = onLine({ file: 'api.js', quote: "const token = '[masked]'", problem: 'A token is committed.' })
    host.model.use(script([], () => review(leak)))

    const { changes } = await command('/deliberate changes')

    expect(prompts()[0]).toContain(leak.quote)
    expect(changes.findings).toMatchObject([{ line: 2, severity: 'serious', changedSince: false }])
    expect(JSON.stringify(changes)).not.toContain(key)
  })

  test('an unreadable reply is asked for once more', async () => {
    const { host, repo, command } = await inProject()
    repo.write({ 'size.js': WITHOUT_ABS })
    host.model.use(
      script([], (_role, { userText }) => (userText.includes('could not be read') ? review() : 'Fine by me.')),
    )
    expect(await command('/deliberate changes')).toMatchObject({
      branches: [{ stopReason: 'completed', share: { findings: 0 } }],
    })
  })

  test('Fix this sends the chosen findings alone, at the lines where they now are', async () => {
    const { host, agent, repo, routes, command, run } = await inProject()
    repo.write({ 'size.js': `// One\n// Two\n${WITHOUT_ABS}` })
    host.model.use(script([], () => review(DROPPED_ABS, GUESS)))
    const { id } = await command('/deliberate changes')
    repo.write({ 'size.js': `// Zero\n// One\n// Two\n${WITHOUT_ABS}` })
    host.model.use(script([EDIT]))

    const fix = async (findings) => (await routes.post('fix', { sessionId: agent.id, id, findings })).status
    expect([await fix([]), await fix([7]), await fix([0])]).toEqual([400, 409, 200])
    await until('the answer', () => host.model.requests.length === 2)

    const [{ allText }] = host.model.requests
    expect(allText).toContain('"path":"size.js","line":5')
    expect(allText).not.toContain(GUESS.problem)
    const { changes, delivery } = await run(id)
    expect(changes.findings.map(({ sent, changedSince }) => [sent, changedSince])).toEqual([
      [true, true],
      [undefined, undefined],
    ])
    expect(delivery).toBeUndefined()
  })
})

describe('automatic review', () => {
  const ON = { autoReview: { enabled: true } }
  const reviewer = (role) => (role === 'change-review' ? review(DROPPED_ABS) : packet(role))

  test("gets the request, the Turn's diff and its checks, and nothing that the agent said", async () => {
    const { host, repo, turn, reviews } = await inProject(ON)
    repo.write({ 'mine.js': 'const writtenByTheUser = 1\n' })
    const runTests = { toolCalls: [call('bash', { command: 'npm test' })] }

    const { children } = await turn([runTests, EDIT, ACCOUNT], reviewer, 'Simplify formatSize')

    expect(children).toHaveLength(1)
    const { allText } = children[0]
    expect(allText).toMatch(/<request>\nSimplify formatSize[^]+<checks>\n.*npm test.*Changed after it: size\.js/)
    expect(allText).toContain('      -  const size = Math.abs(bytes)\n    2 +  const size = bytes')
    for (const hidden of [ACCOUNT, REASONING, 'writtenByTheUser']) expect(allText).not.toContain(hidden)
    expect(primaryRequests(host.model).at(-1).userText).toContain('"path":"size.js","line":2,"severity":"serious"')
    expect(await reviews()).toMatchObject([{ state: 'update', findings: 1 }])
  })

  test('reads the Steps of a Turn that changed nothing, and does not repeat a review that the agent asked for', async () => {
    const { turn } = await inProject(ON)
    expect((await turn([{ toolCalls: [call('bash')] }], reviewer)).children.map(roleOf)).toEqual(['masked-review'])
    expect((await turn([EDIT, deliberate(changeReview())], reviewer)).children.map(roleOf)).toEqual(['change-review'])
  })

  test.each([
    ['only reading', [{ toolCalls: [call('read')] }], false],
    ['an edit', [EDIT], true],
    ['an edit and an audit', [EDIT, deliberate(audit())], true],
  ])(
    "after the agent's own review and %s, it runs only if something was written since",
    async (_name, later, isReviewed) => {
      const { host, repo, turn, reviews } = await inProject(ON)
      host.fakeTool('create', () => (repo.write({ 'new.js': 'export {}\n' }), 'created'))
      await turn([{ toolCalls: [call('create')] }, deliberate(changeReview()), ...later], reviewer)
      expect(await reviews()).toHaveLength(isReviewed ? 1 : 0)
    },
  )

  test('does not take a review that failed for one that was had', async () => {
    const { turn, reviews } = await inProject(ON)
    const replies = [{ error: { status: 400 } }, review(DROPPED_ABS)]
    await turn([EDIT, deliberate(changeReview())], () => replies.shift())
    expect(await reviews()).toMatchObject([{ findings: 1 }])
  })
})

test('the tool reviews changes beside other branches, and refuses a bad ref before any starts', async () => {
  const { turn } = await inProject()
  const child = (role) => (role === 'change-review' ? review(DROPPED_ABS) : packet(role))

  const { result, children } = await turn([EDIT, deliberate(changeReview(), audit())], child)

  expect(JSON.parse(result.text)).toMatchObject({
    branches: [
      { role: 'change-review', capability: 'read-only', stopReason: 'completed' },
      { role: 'trajectory-audit' },
    ],
    changes: { findings: [{ path: 'size.js', line: 2, severity: 'serious', foundIn: 'diff' }] },
  })
  expect(children.find((request) => roleOf(request) === 'change-review').allText).not.toContain(INCUMBENT)

  const refused = await turn([deliberate(changeReview({ ref: '--all' }), audit())], child)
  expect(refused.result).toMatchObject({ isError: true, text: expect.stringContaining('"--all"') })
  expect(refused.children).toEqual([])
})
