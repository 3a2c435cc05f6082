import { globSync, readFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { parseChangesetFile } from '@changesets/parse'
import { execaSync } from 'execa'

interface Workspace {
  /** From the root, with forward slashes, as git prints it. */
  folder: string
  name: string
  version: string
  private?: boolean
  devDependencies?: Record<string, string>
}

const NOT_SHIPPED = '@dsh-confer/testkit'
const UNRELEASED = '0.0.0'

function git(root: string, ...args: string[]): string[] {
  return execaSync('git', args, { cwd: root, lines: true }).stdout
}

function readWorkspaces(root: string): Workspace[] {
  return globSync('{packages,shared}/*/package.json', { cwd: root })
    .toSorted()
    .map((file) => ({
      ...JSON.parse(readFileSync(join(root, file), 'utf8')),
      folder: dirname(file).replaceAll('\\', '/'),
    }))
}

/** Uncommitted and new files count, so that the check answers before a commit too. */
function changedFiles(root: string, commit: string, paths: string[]): string[] {
  return [
    ...git(root, 'diff', '--name-only', commit, '--', ...paths),
    ...git(root, 'ls-files', '--others', '--exclude-standard', '--', ...paths),
  ]
}

/** What reaches a package's users as code: its own source and rows, and those of the packages that it bundles. */
function shippedPaths({ folder, devDependencies = {} }: Workspace, workspaces: Workspace[]): string[] {
  const bundled = workspaces.filter(({ name }) => name !== NOT_SHIPPED && name in devDependencies)
  return [...bundled.flatMap((each) => shippedPaths(each, workspaces)), `${folder}/src`, `${folder}/cordis.patch.yml`]
}

/** The commit that set the package's version. There is none while that commit is being prepared. */
function releaseCommit(root: string, { folder, version }: Workspace): string | undefined {
  return git(root, 'log', '-1', '--format=%H', `-S"version": "${version}"`, '--', `${folder}/package.json`)[0]
}

function namesInChangesets(root: string, base: string | undefined): string[] {
  const pending = globSync('*.md', { cwd: join(root, '.changeset') })
    .filter((file) => file !== 'README.md')
    .map((file) => `.changeset/${file}`)
  const counted = base ? changedFiles(root, base, ['.changeset']).filter((file) => pending.includes(file)) : pending
  return counted
    .flatMap((file) => parseChangesetFile(readFileSync(join(root, file), 'utf8')).releases)
    .filter(({ type }) => type !== 'none')
    .map(({ name }) => name)
}

/**
 * One line for each package whose code has changed since its release and that no pending changeset names.
 * With `since`, only what was changed after branching from that ref counts, and only the changesets written there.
 */
export function missingChangesets(root: string, since?: string): string[] {
  if (git(root, 'rev-parse', '--is-shallow-repository')[0] === 'true') {
    console.warn('This clone is shallow, so changes before its first commit are not checked.')
  }
  const base = since && git(root, 'merge-base', since, 'HEAD')[0]
  const named = namesInChangesets(root, base)
  const workspaces = readWorkspaces(root)

  return workspaces
    .filter((workspace) => !workspace.private && !named.includes(workspace.name))
    .flatMap((workspace) => {
      if (!base && workspace.version === UNRELEASED) return `${workspace.name} needs a changeset for its first release.`
      const commit = base || releaseCommit(root, workspace)
      const [changed] = commit ? changedFiles(root, commit, shippedPaths(workspace, workspaces)) : []
      return changed ? `${workspace.name} needs a changeset: it ships ${changed}, which has changed.` : []
    })
}
