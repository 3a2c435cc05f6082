import { parseArgs } from 'node:util'
import { REPO_ROOT } from '@dsh-confer/launcher'
import { missingChangesets } from './checks/changesets.ts'
import { fail } from './fail.ts'

try {
  const { values } = parseArgs({ options: { since: { type: 'string' } } })
  const missing = missingChangesets(REPO_ROOT, values.since)
  if (missing.length > 0) throw new Error(`${missing.join('\n')}\nWrite one with: npm run x -- changeset`)
  console.log('Every changed package has a changeset.')
} catch (error) {
  fail(error)
}
