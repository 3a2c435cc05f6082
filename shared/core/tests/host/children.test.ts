import { expect, test, vi } from 'vitest'
import { startSubagent } from '../../src/host/subagents.ts'
import { hostWith } from './fake-host.ts'

test('a child that runs elsewhere is disposed, since it cannot be restricted', async () => {
  const dispose = vi.fn(async () => {})
  const elsewhere = async () => ({ result: Promise.resolve({ stopReason: 'completed' }), dispose })
  const ctx = hostWith({ subagents: { startActivation: elsewhere } })
  const start = { provider: 'acp', label: 'a', request: { prompt: [] }, signal: new AbortController().signal }

  await expect(startSubagent(ctx, start, () => {})).rejects.toThrow(/cannot be restricted/)
  expect(dispose).toHaveBeenCalled()
})
