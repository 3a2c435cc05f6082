import { existsSync } from 'node:fs'
import { cp, mkdir, readdir, readFile, realpath, writeFile } from 'node:fs/promises'
import { dirname, join, resolve } from 'node:path'
import { failed, messageOf, succeeded, type Outcome } from '../../outcome/outcome.ts'
import { git, gitOrNothing, itemsOf } from './git.ts'
import { SCRATCH_PREFIX } from './scratch.ts'

/** The settings that decide how files are read. None of them names a program. */
const HARMLESS_SETTINGS =
  '^core\\.(autocrlf|eol|filemode|symlinks|ignorecase|precomposeunicode|longpaths|trustctime|checkstat|excludesfile|attributesfile|sparsecheckout)$'
/** What running a project leaves behind, in a repository that forgot to ignore it. */
const LEFTOVERS = ['node_modules/', '__pycache__/', '.pytest_cache/', '.venv/', `${SCRATCH_PREFIX}*/`]
const NO_GIT = /not a git repository|must be run in a work tree|spawn git ENOENT/i

/** The user's repository. It is only ever asked for paths, settings and commits. */
export interface Repository {
  root: string
  /** The path of the working directory from the root. */
  prefix: string
  gitDir: string
  commonDir: string
  hashFormat: string
}

/** Nothing if `cwd` is in no repository, or in one that ignores it, or git is not installed. */
export async function findRepository(cwd: string, signal: AbortSignal): Promise<Repository | undefined> {
  // On a Mac without the developer tools, starting git opens a dialog.
  if (!isUnderDotGit(await realpath(cwd))) return undefined
  const asked = ['--show-toplevel', '--show-prefix', '--absolute-git-dir', '--git-common-dir', '--show-object-format']
  try {
    const answers = await git(['rev-parse', ...asked], { cwd, signal })
    const [root = '', prefix = '', gitDir = '', commonDir = '', hashFormat = ''] = answers.split('\n')
    if (prefix !== '' && (await gitOrNothing(['check-ignore', '.'], { cwd, signal }))) return undefined
    return { root: resolve(root), prefix, gitDir, commonDir: resolve(root, prefix, commonDir), hashFormat }
  } catch (error) {
    if (NO_GIT.test(messageOf(error))) return undefined
    throw error
  }
}

function isUnderDotGit(folder: string): boolean {
  return existsSync(join(folder, '.git')) || (dirname(folder) !== folder && isUnderDotGit(dirname(folder)))
}

/** The commit to compare with: HEAD, or where HEAD parted from `ref`. There is none before the first commit. */
export async function baseCommit(
  repository: Repository,
  ref: string | undefined,
  signal: AbortSignal,
): Promise<Outcome<string | undefined>> {
  const head = await commitOf(repository, 'HEAD', signal)
  if (ref === undefined) return succeeded(head)
  const other = await commitOf(repository, ref, signal)
  if (!other) {
    return failed('unavailable', {
      en: `This repository has no branch, tag or commit "${ref}".`,
      zh: `此仓库中没有名为“${ref}”的分支、标签或提交。`,
    })
  }
  const base = head && (await gitOrNothing(['merge-base', head, other], { cwd: repository.root, signal }))
  if (base) return succeeded(base.trim())
  return failed('unavailable', {
    en: `HEAD and "${ref}" have no commit in common. A shallow clone needs more of its history.`,
    zh: `HEAD 与“${ref}”没有共同的提交。浅克隆需要获取更多历史。`,
  })
}

/** The name goes in by stdin, where it cannot be an option. */
export async function commitOf({ root }: Repository, name: string, signal: AbortSignal): Promise<string | undefined> {
  if (/[\s\0]/.test(name)) return undefined
  const found = await git(['cat-file', '--batch-check'], { cwd: root, signal, input: `${name}^{commit}\n` })
  return /^([\da-f]+) commit \d+$/m.exec(found)?.[1]
}

/**
 * Makes `folder` a git directory of our own over the user's files, and gives the environment that selects it. It
 * borrows their objects and starts from a copy of their index. Their config and hooks are not in it, so nothing that
 * a repository names can run, whenever it was written there.
 */
export async function privateGitDir(
  repository: Repository,
  folder: string,
  signal: AbortSignal,
): Promise<Record<string, string>> {
  const { root, gitDir, commonDir, hashFormat } = repository
  await Promise.all(['refs', 'info', 'objects/info'].map((name) => mkdir(join(folder, name), { recursive: true })))
  const indexes = (await readdir(gitDir)).filter((name) => name === 'index' || name.startsWith('sharedindex.'))
  const files = {
    HEAD: 'ref: refs/heads/none',
    config: `[core]\nrepositoryformatversion = 1\n[extensions]\nobjectformat = ${hashFormat}`,
    'objects/info/alternates': join(commonDir, 'objects'),
    // This outranks every .gitattributes, so the user's global filters stay off too.
    'info/attributes': '* -filter',
    'info/exclude': [...LEFTOVERS, await readFile(join(commonDir, 'info/exclude'), 'utf8').catch(() => '')].join('\n'),
  }
  const [settings] = await Promise.all([
    gitOrNothing(['config', '-z', '--get-regexp', HARMLESS_SETTINGS], { cwd: root, signal }),
    ...Object.entries(files).map(([name, text]) => writeFile(join(folder, name), `${text}\n`)),
    // By the index's own time, git tells which files may have changed in the second that it was written.
    ...indexes.map((name) =>
      cp(join(gitDir, name), join(folder, name), { preserveTimestamps: true, dereference: true }),
    ),
  ])
  const pairs = itemsOf(settings).map((item) => item.split('\n'))
  const variables = pairs.flatMap(([key, value = 'true'], index) => [
    [`GIT_CONFIG_KEY_${index}`, key],
    [`GIT_CONFIG_VALUE_${index}`, value],
  ])
  return {
    ...Object.fromEntries(variables),
    GIT_CONFIG_COUNT: String(pairs.length),
    GIT_DIR: folder,
    GIT_WORK_TREE: root,
  }
}
