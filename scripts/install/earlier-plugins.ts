import { dependenciesOf, type ProfileRef } from './profile.ts'

/** The earlier plugin that each one replaces. They use the same row ids or tool names, so they cannot run together. */
const REPLACES: Record<string, string> = {
  'self-review': 'dsh-self-review',
  deliberation: 'dsh-deliberation',
  'advisor-group': 'dsh-advisor-group',
  swarm: 'dsh-advisor-group',
}

export function refuseEarlierPlugins(target: ProfileRef, plugins: string[]): void {
  const clashing = dependenciesOf(target).filter((name) => plugins.some((plugin) => REPLACES[plugin] === name))
  if (clashing.length === 0) return
  const { profile } = target
  throw new Error(
    `The profile "${profile}" has ${clashing.join(' and ')}, which cannot run beside Confer. Nothing was installed. ` +
      `First run: dsh plugin --profile ${profile} remove ${clashing.join(' ')}`,
  )
}
