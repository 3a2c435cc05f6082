import { fileURLToPath } from 'node:url'
import { useHost } from '@dsh-confer/testkit/e2e'
import { expect, test } from 'vitest'
import { CORRECTED, DRAFT, EDIT, FIX, isReview, QUESTION, replies } from '../fixtures.ts'

const host = useHost({ plugins: ['self-review'], web: false, files: { 'orders.csv': 'order,1003,64.50' } })

function runWith(example) {
  const file = new URL(`../../../../examples/self-review-${example}.patch.yml`, import.meta.url)
  host.patch = [fileURLToPath(file)]
  host.model.use(
    replies(FIX, ({ toolResults }) =>
      toolResults.length > 0 ? DRAFT : { toolCalls: [{ name: 'read', arguments: { file_path: 'orders.csv' } }] },
    ),
  )
  return host.headless(QUESTION)
}

test('a stronger reviewer gets the evidence and corrects the answer, and stderr says why', async () => {
  const { stdout, stderr } = await runWith('stronger-reviewer')

  expect(stdout.trim()).toBe(CORRECTED)
  expect(stderr).toContain(`Corrected the answer: "${EDIT.reason}"`)
  expect(host.model.requests.filter(isReview)).toMatchObject([
    { model: 'deepseek-v4-pro', userText: expect.stringContaining('order,1003,64.50') },
  ])
})

test('observing prints the draft, and on stderr what would have changed', async () => {
  const { stdout, stderr } = await runWith('observe')

  expect(stdout.trim()).toBe(DRAFT)
  expect(stderr).toContain(`Would change "${EDIT.find}" to "${EDIT.replace}"`)
})

test('live mode prints the answer as it streamed, and its correction on stderr', async () => {
  const { stdout, stderr } = await runWith('live')

  expect(stdout.trim()).toBe(DRAFT)
  expect(stderr).toContain(`The answer is wrong. Change "${EDIT.find}" to "${EDIT.replace}"`)
})

test('on request, nothing is reviewed until it is asked for', async () => {
  expect((await runWith('on-request')).stdout.trim()).toBe(DRAFT)
  expect(host.model.requests.filter(isReview)).toEqual([])
})
