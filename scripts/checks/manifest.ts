import semver from 'semver'

export interface Manifest {
  name: string
  exports: Record<string, string | { types: string }>
  engines?: { dsh?: string }
  peerDependencies?: Record<string, string>
  peerDependenciesMeta?: Record<string, { optional?: boolean }>
  dsh: { client?: object }
}

/** The hosts that the tests run, and the hosts just outside their lines. */
const SUPPORTED_HOSTS = ['0.1.0-rc.8', '0.2.1-rc.2', '0.2.1']
const OTHER_HOSTS = ['0.1.0-rc.7', '0.3.0-alpha.1', '0.3.0']

/** The host's own test, at install and at boot. */
function admits(range: string, host: string): boolean {
  return range.trim() !== '' && semver.satisfies(host, range, { includePrerelease: true })
}

/** Hosts from 0.1.7 test every `dsh-*` peer, and later ones test `engines.dsh` in their place, so both must agree. */
export function manifestProblems({ engines, peerDependencies = {}, peerDependenciesMeta = {} }: Manifest): string[] {
  const hostPeers = Object.entries(peerDependencies).filter(([name]) => /^@deepseek-ai\/dsh(-|$)/.test(name))
  const ranges: [string, string][] = [['engines.dsh', engines?.dsh ?? ''], ...hostPeers]
  const gateProblems = ranges.flatMap(([field, range]) => [
    ...SUPPORTED_HOSTS.filter((host) => !admits(range, host)).map((host) => `${field} refuses DSH ${host}`),
    ...OTHER_HOSTS.filter((host) => admits(range, host)).map((host) => `${field} admits DSH ${host}`),
  ])
  const required = Object.keys(peerDependencies).filter((name) => !peerDependenciesMeta[name]?.optional)
  return [...gateProblems, ...required.map((name) => `${name} must be an optional peer: the host supplies it`)]
}
