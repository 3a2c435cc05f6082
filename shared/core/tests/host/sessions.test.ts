import { expect, test } from 'vitest'
import { listStoredSessions } from '../../src/host/sessions.ts'
import { hostWith } from './fake-host.ts'

async function revisionOf(size, hashOfAllLogs) {
  const revision = `64:1207:${size}:1798523716456000000:1798523716456000000:${hashOfAllLogs.repeat(64)}`
  const [listed] = await listStoredSessions(hostWith({ sessionPersistence: { list: async () => [{ revision }] } }))
  return listed.revision
}

test("the revision of a session from DSH 0.1 follows its own log, and no other session's", async () => {
  expect(await revisionOf(900, 'a')).toBe(await revisionOf(900, 'b'))
  expect(await revisionOf(900, 'a')).not.toBe(await revisionOf(901, 'a'))
})
