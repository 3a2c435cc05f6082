import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { DatabaseSync } from 'node:sqlite'
import { removeDir, tempDir } from '@dsh-confer/testkit'
import { expect, onTestFinished, test } from 'vitest'
import { Privacy } from '../src/privacy/privacy.ts'

/** Two plugins' views of one home. */
function home() {
  const directory = tempDir('privacy')
  const file = join(directory, 'privacy.sqlite')
  const [ours, theirs] = [1, 2].map(
    () =>
      new Privacy(
        () => file,
        () => {},
      ),
  )
  onTestFinished(async () => {
    await Promise.all([ours.close(), theirs.close()])
    await removeDir(directory)
  })
  return { file, ours, theirs }
}

test('nothing is private, and no file is made, until a session is marked for all to see', async () => {
  const { file, ours, theirs } = home()
  expect([theirs.isPrivate('a'), existsSync(file)]).toEqual([false, false])
  await ours.set('a', 'chosen')
  expect([theirs.isPrivate('a'), theirs.isPrivate('b')]).toEqual([true, false])
})

test('a waived reason is not noted again, and a new one is', async () => {
  const { ours } = home()
  ours.note('a', 'first')
  await ours.waive('a')
  ours.note('a', 'first')
  expect(ours.isPrivate('a')).toBe(false)
  ours.note('a', 'second')
  expect(ours.isPrivate('a')).toBe(true)
  await ours.drop('second')
  expect(ours.isPrivate('a')).toBe(false)
  await ours.set('a', 'first')
  expect(ours.isPrivate('a')).toBe(true)
})

test('a mark holds while another process has the lock, and is saved afterwards', async () => {
  const { file, ours, theirs } = home()
  await ours.set('a', 'chosen')
  const other = new DatabaseSync(file)
  other.exec('BEGIN IMMEDIATE')
  ours.note('b', 'word')
  await Promise.resolve()
  expect([ours.isPrivate('b'), theirs.isPrivate('b')]).toEqual([true, false])
  other.close()
  await expect.poll(() => theirs.isPrivate('b')).toBe(true)
})

test('with a damaged file every session is private, and the file is left as it is', async () => {
  const { file, ours } = home()
  const damage = 'not a database '.repeat(100)
  writeFileSync(file, damage)
  expect(ours.isPrivate('anyone')).toBe(true)
  expect(await ours.waive('anyone')).toMatchObject({ ok: false })
  expect(readFileSync(file, 'utf8')).toBe(damage)
})
