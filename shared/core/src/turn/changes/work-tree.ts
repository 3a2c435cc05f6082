import { existsSync } from 'node:fs'
import { access, constants, lstat, mkdtemp } from 'node:fs/promises'
import { join, posix } from 'node:path'
import { compareTrees } from './compare-trees.ts'
import { statusOf, unreadFile } from './diff.ts'
import { LARGE_BYTES } from './file-kind.ts'
import { git, gitOrNothing, inputOf, itemsOf, type GitOptions } from './git.ts'
import { findRepository, privateGitDir, type Repository } from './repository.ts'
import type { ChangedFile } from './types.ts'

/** Each costs a few processes for each snapshot. Of any further ones, only a move to another commit is seen. */
const MOST_SUBMODULES = 16

/** The files of a repository at one moment. */
export interface TreeState {
  /** A tree or a commit. */
  tree: string
  /** The size and time of each changed file that is not in the tree: a large or unreadable one, or a repository. */
  unread?: Map<string, string>
  submodules?: Map<string, TreeState>
}

/** Takes and compares snapshots of a repository's files, in a git directory of our own. One snapshot at a time. */
export class WorkTree {
  readonly #root: string
  readonly #prefix: string
  readonly #env: Record<string, string>
  readonly #submodules = new Map<string, WorkTree>()

  private constructor({ root, prefix }: Repository, env: Record<string, string>) {
    this.#root = root
    this.#prefix = prefix
    this.#env = env
  }

  /** All that it writes goes under `scratch`, which the caller removes. */
  static async open(repository: Repository, scratch: string, signal: AbortSignal): Promise<WorkTree> {
    const { root } = repository
    const workTree = new WorkTree(
      repository,
      await privateGitDir(repository, await mkdtemp(join(scratch, 'git-')), signal),
    )
    for (const path of await workTree.#submodulePaths(signal)) {
      const inner = await findRepository(join(root, path), signal)
      if (inner?.root === join(root, path)) workTree.#submodules.set(path, await WorkTree.open(inner, scratch, signal))
    }
    return workTree
  }

  /** A commit's files, or none at all. */
  async committed(commit: string | undefined, signal: AbortSignal): Promise<TreeState> {
    return { tree: commit ?? (await git(['mktree'], this.#options(signal))).trim() }
  }

  /** Not `git add`, which runs `git status` in each submodule, under that one's config. */
  async snapshot(signal: AbortSignal): Promise<TreeState> {
    const options = this.#options(signal)
    const [changed, untracked, submodules] = await Promise.all([
      git(['diff', '-z', '--name-status', '--no-renames', '--ignore-submodules=dirty'], options),
      git(['ls-files', '-z', '--others', '--exclude-standard'], options),
      Promise.all([...this.#submodules].map(async ([path, inner]) => [path, await inner.snapshot(signal)] as const)),
    ])
    const entries = itemsOf(changed)
    const tracked = entries.filter((_, index) => index % 2 === 1)
    const deleted = new Set(tracked.filter((_, index) => entries[2 * index] === 'D'))
    const paths = [...new Set([...tracked, ...itemsOf(untracked)])].filter((path) => !deleted.has(path))
    // Without force, git refuses a path whose folder has become a link.
    await this.#updateIndex(['--force-remove'], [...deleted], options)
    const unread = new Map((await Promise.all(paths.map((path) => this.#stampIfUnread(path)))).flat())
    const readable = paths.filter((path) => !unread.has(path))
    await this.#updateIndex(['--add', '--remove', '--replace'], readable, options)
    const tree = await git(['write-tree', '--missing-ok'], options)
    return { tree: tree.trim(), unread, submodules: new Map(submodules) }
  }

  /** What differs anywhere in the repository, by paths from the working directory. */
  async changes(before: TreeState, after: TreeState, signal: AbortSignal): Promise<ChangedFile[]> {
    const files = await this.#compare(before, after, signal)
    return files.map((file) => moved(file, (path) => posix.relative(`/${this.#prefix}`, `/${path}`)))
  }

  async #compare(before: TreeState, after: TreeState, signal: AbortSignal): Promise<ChangedFile[]> {
    const options = this.#options(signal)
    const files = await compareTrees(before.tree, after.tree, options)
    for (const path of new Set([...(before.unread?.keys() ?? []), ...(after.unread?.keys() ?? [])])) {
      const [old, now] = [before.unread?.get(path), after.unread?.get(path)]
      if (old === now) continue
      // The trees have another version of it than the one that is there.
      const stale = files.find((file) => file.path === path)
      if (stale) {
        Object.assign(stale, unreadFile(path, stale.status, 'large'))
        continue
      }
      const isTracked = (await this.#objectAt(before, path, options)) !== undefined
      const status = statusOf(isTracked || old !== undefined, isTracked || now !== undefined)
      files.push(unreadFile(path, status, path.endsWith('/') ? 'submodule' : 'large'))
    }
    for (const [path, inner] of this.#submodules) {
      const now = after.submodules?.get(path)
      const old =
        before.submodules?.get(path) ?? (await inner.#ifPresent(await this.#objectAt(before, path, options), signal))
      if (old && now)
        files.push(...(await inner.#compare(old, now, signal)).map((file) => moved(file, (name) => `${path}/${name}`)))
    }
    return files
  }

  #options(signal: AbortSignal): GitOptions {
    return { cwd: this.#root, env: this.#env, signal }
  }

  async #updateIndex(flags: string[], paths: string[], options: GitOptions): Promise<void> {
    if (paths.length > 0) await git(['update-index', '-z', ...flags, '--stdin'], { ...options, input: inputOf(paths) })
  }

  async #submodulePaths(signal: AbortSignal): Promise<string[]> {
    if (!existsSync(join(this.#root, '.gitmodules'))) return []
    const entries = itemsOf(await git(['ls-files', '-z', '--stage'], this.#options(signal)))
    const paths = entries
      .filter((entry) => entry.startsWith('160000 '))
      .map((entry) => entry.slice(entry.indexOf('\t') + 1))
    return paths.filter((path) => existsSync(join(this.#root, path, '.git'))).slice(0, MOST_SUBMODULES)
  }

  async #stampIfUnread(path: string): Promise<[string, string][]> {
    if (path.endsWith('/')) return [[path, 'repository']]
    const file = join(this.#root, path)
    const stats = await lstat(file).catch(() => undefined)
    if (!stats?.isFile()) return []
    const isRead =
      stats.size <= LARGE_BYTES &&
      (await access(file, constants.R_OK).then(
        () => true,
        () => false,
      ))
    return isRead ? [] : [[path, `${stats.size} ${stats.mtimeMs}`]]
  }

  async #objectAt({ tree }: TreeState, path: string, options: GitOptions): Promise<string | undefined> {
    return (await gitOrNothing(['rev-parse', '--verify', '--quiet', `${tree}:${path}`], options))?.trim()
  }

  /** A shallow submodule may lack the commit that it was at. */
  async #ifPresent(commit: string | undefined, signal: AbortSignal): Promise<TreeState | undefined> {
    if (!commit) return undefined
    return (await gitOrNothing(['cat-file', '-e', commit], this.#options(signal))) === undefined
      ? undefined
      : { tree: commit }
  }
}

function moved(file: ChangedFile, to: (path: string) => string): ChangedFile {
  return { ...file, path: to(file.path), ...(file.oldPath !== undefined && { oldPath: to(file.oldPath) }) }
}
