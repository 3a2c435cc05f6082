import { expect, test } from 'vitest'
import { describeHost } from '../../src/host/version.ts'

test.each([
  ['0.2.1-rc.2', 'tested on this version'],
  ['0.1.0-rc.8', 'tested on this version'],
  ['0.2.0', 'tested on 0.2.1-rc.2 and 0.1.0-rc.8 only'],
])('DSH %s is named, and Confer is %s', (version, detail) => {
  expect(describeHost(version)).toMatchObject({
    name: { en: `DSH ${version}` },
    detail: { en: expect.stringContaining(detail) },
  })
})
