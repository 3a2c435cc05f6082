import { generateKeyPairSync } from 'node:crypto'
import { rmSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { gitRepository } from '@dsh-confer/testkit'
import { expect, test } from 'vitest'
import { advisor, call, QUESTION, solo, startGroup } from './group.ts'

const DOSE = 'export function dose(weight) {\r\n  return weight * MILLIGRAMS\r\n}\r\n'
const KEY = 'sk-live1234567890abcdefghij'

test('every advisor’s prompt opens with the same masked bytes, in every round, with tools or without', async () => {
  const group = await startGroup({ advisors: [advisor('Ann'), advisor('Bob', { tools: 'off' })] })
  const reads = group.services.fakeTool('read', '')
  group.write({ 'src/剂量 dose.js': DOSE, 'notes.txt': `one\nuse ${KEY}\nthree\nfour\n` })

  const { text } = await group.ask({
    question: QUESTION,
    files: ['src/剂量 dose.js', 'notes.txt:2-3', './src/剂量 dose.js'],
  })

  const openings = ['Ann', 'Bob']
    .flatMap((name) => group.sentTo(name))
    .map(({ userText }) => /^[^]+<\/file>/.exec(userText)[0])
  expect(openings).toHaveLength(4)
  expect([...new Set(openings)]).toEqual([
    expect.stringContaining(
      '<file path="src/剂量 dose.js">\n1: export function dose(weight) {\n2:   return weight * MILLIGRAMS\n3: }\n</file>\n\n' +
        '<file path="notes.txt:2-3">\n2: use [masked]\n3: three\n</file>',
    ),
  ])
  expect(group.sentTo('synthesis')[0].userText).not.toContain('MILLIGRAMS')
  expect(text).toContain('Each advisor was sent src/剂量 dose.js, notes.txt:2-3.')
  expect(JSON.stringify(await group.card())).not.toContain('MILLIGRAMS')
  expect(reads).toEqual([])
})

test('whatever is cut or not sent is named to the advisors and the Primary', async () => {
  const group = await startGroup(solo({}, { maxAttachedChars: 2000 }))
  const { workspace, home } = group.services
  group.write({
    'long.txt': 'a line of text\n'.repeat(500),
    'a.js': DOSE,
    '.env': 'hush',
    '../out.txt': 'hush',
    'a.bin': 'hush\0',
    'held.txt': 'hush',
  })
  symlinkSync(home, join(workspace, 'link'), 'junction')
  group.services.fakeTool('read', '')
  group.services.ctx.tools.guard((tried) => (tried.arguments.file_path === 'held.txt' ? 'Company policy.' : undefined))
  const notes = {
    'gone.js': 'There is no such file.',
    '.': 'It is not a file.',
    '.env': 'Files of this kind hold secrets.',
    '../out.txt': 'It is outside the workspace.',
    'link/out.txt:1': 'It is outside the workspace.',
    'a.js:9-12': 'The file has no such lines.',
    'a.bin': 'binary',
    './held.txt': 'Company policy.',
  }

  const { text } = await group.ask({ question: QUESTION, files: ['long.txt', 'a.js', ...Object.keys(notes)] })

  const { userText } = group.sentTo('Ann')[0]
  const notSent = text.split('\n').filter((line) => line.startsWith('Not sent: '))
  expect(notSent).toEqual(Object.values(notes).map((note) => expect.stringContaining(note)))
  expect(text).toMatch(/Cut: long\.txt\. Only the first 10\d of its 500 lines fit\./)
  expect(userText).toMatch(/<file path="long.txt" cut="Only the first[^]+MILLIGRAMS[^]+<file path="gone.js" not-sent=/)
  expect(userText).not.toContain('hush')
})

test('a range inside a private key gets none of it, and later lines keep their numbers', async () => {
  const group = await startGroup(solo())
  const pem = generateKeyPairSync('ec', { namedCurve: 'P-256' }).privateKey.export({ type: 'pkcs8', format: 'pem' })
  group.write({ 'config.yml': `key: |\n${pem}port: 80\n` })

  await group.ask({ question: QUESTION, files: ['config.yml:3-'] })

  const { userText } = group.sentTo('Ann')[0]
  expect(userText).toContain(`${pem.split('\n').length + 1}: port: 80`)
  expect(userText).not.toContain(pem.split('\n')[2])
})

test('a call whose files are all missing is refused before it costs anything', async () => {
  const group = await startGroup(solo())
  const { reason, text } = await group.ask({ question: QUESTION, files: ['typo.js'] })
  expect([reason, group.speakers, (await group.quota()).used]).toEqual(['nothing-to-send', [], 0])
  expect(text).toContain('typo.js: There is no such file.')
})

test('changes sends the diff, new files included, and only names a lock file', async () => {
  const group = await startGroup(solo())
  gitRepository(group.services.workspace, { 'a.js': DOSE })
  expect((await group.ask({ question: QUESTION, changes: true })).text).toContain('Nothing has changed.')
  group.write({ 'a.js': DOSE.replace('MILLIGRAMS', 'GRAMS'), 'b.js': `const key = '${KEY}'\n`, 'yarn.lock': 'x\n' })

  const { text } = await group.ask({ question: QUESTION, changes: true })

  expect(group.sentTo('Ann')[0].userText).toMatch(
    /<diff path="a.js">[^]+-  return weight \* MILLIGRAMS\n +2 \+  return weight \* GRAMS[^]+\[masked\]/,
  )
  expect(text).toContain('sent the diff of a.js, the diff of b.js.\nNot sent: yarn.lock. It is a lock file.')
})

test('/advisors reads each @path, and a follow-up keeps them and can add more', async () => {
  const group = await startGroup(solo())
  group.write({ 'a.js': DOSE, '../my notes.txt': 'from outside' })

  await group.command('/advisors Is @a.js:2, which uses @types/node and @b.js, right?')
  await group.command('/advisors --follow-up And given @"../my notes.txt"?')

  const [first, second] = group.sentTo('Ann').map(({ userText }) => userText)
  expect(first.match(/<file path="[^"]+"/g)).toEqual(['<file path="a.js:2"', '<file path="b.js"'])
  expect(second).toMatch(/2: +return weight[^]+1: from outside[^]+Ann says 1/)
  expect((await group.quota()).used).toBe(1)
})

test('quotes are checked against files and whole tool results, and the synthesis is told of the false one', async () => {
  const group = await startGroup({ advisors: [advisor('Ann'), advisor('Bob')], discussion: { maxRounds: 1 } })
  const filler = 'filler\n'.repeat(3000)
  group.services.fakeTool('grep', `${filler}const MILLIGRAMS = 15\n${filler}`)
  group.write({ 'a.js': DOSE })
  group.script({
    Ann: [call('grep'), 'Too high.\n> const MILLIGRAMS = 15\n\nand\n> return weight * MILLIGRAMS'],
    Bob: 'It is capped.\n> return Math.min(weight, LIMIT)',
  })

  const { text } = await group.ask({ question: QUESTION, files: ['a.js'] })

  const [ann, bob] = (await group.card()).messages
  expect([ann, bob].map(({ receipts }) => receipts.map(({ foundIn }) => foundIn))).toEqual([
    ['grep', 'a.js'],
    [undefined],
  ])
  for (const told of [text, group.sentTo('synthesis')[0].userText]) {
    expect(told).toMatch(/2 of 3[^]+<quote-not-found by="Bob">\nreturn Math\.min\(weight, LIMIT\)\n/)
  }
})

test('a follow-up sends the files as they are now, and says which have changed', async () => {
  const group = await startGroup(solo())
  group.write({ 'same.txt': 'as it was', 'a.js': DOSE, 'old.txt': 'deleted later' })
  const { id: sessionId } = await group.ask({ question: QUESTION, files: ['same.txt', 'a.js', 'old.txt'] })
  group.write({ 'a.js': DOSE.replace('MILLIGRAMS', 'OUNCES') })
  rmSync(join(group.services.workspace, 'old.txt'))

  const { text } = await group.ask({ sessionId, followUp: 'Is it right now?' })

  const { userText } = group.sentTo('Ann')[1]
  expect(userText).toMatch(/<file path="same.txt">[^]+<file path="a.js" changed="since it was first sent">[^]+OUNCES/)
  expect(userText).not.toMatch(/MILLIGRAMS|deleted later/)
  expect(text).toContain('Not sent: old.txt. There is no such file.')
})

test('a follow-up from another workspace does not take its files for the earlier ones', async () => {
  const group = await startGroup(solo())
  group.write({ 'a.js': DOSE, 'other/a.js': 'another project' })
  const { id: sessionId } = await group.ask({ question: QUESTION, files: ['a.js'] })
  await group.newSession({ cwd: join(group.services.workspace, 'other') })

  await group.ask({ sessionId, followUp: 'Why?' })

  expect(group.sentTo('Ann')[0].userText).toContain('MILLIGRAMS')
})

test('a quote from a file that was not sent, or that the advisor could not read, is not found', async () => {
  const group = await startGroup(solo())
  const invented = '> return Math.min(weight, LIMIT)'
  const receipts = async () => (await group.card()).messages[0].receipts
  group.script({ Ann: invented })
  await group.command('/advisors Is @gone.js right?')
  expect(await receipts()).toEqual([{ quote: 'return Math.min(weight, LIMIT)' }])

  group.services.fakeTool('read', '')
  group.services.ctx.tools.guard(({ name }) => (name === 'read' ? 'Company policy forbids that file.' : undefined))
  group.script({ Ann: [call('read'), `> Company policy forbids that file.\n\nStill:\n\n${invented}`] })
  await group.ask()
  expect(await receipts()).toEqual([{ quote: 'return Math.min(weight, LIMIT)' }])
})
