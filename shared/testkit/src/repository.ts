import { execFileSync } from 'node:child_process'
import { mkdirSync, writeFileSync } from 'node:fs'
import { devNull } from 'node:os'
import { dirname, join } from 'node:path'

const SETTINGS = [
  'user.name=Test',
  'user.email=test@example.com',
  'init.defaultBranch=main',
  'protocol.file.allow=always',
  'gc.auto=0',
  'maintenance.auto=false',
]

/** Makes `root` a git repository, with `files` as its first commit if there are any. */
export function gitRepository(root: string, files?: Record<string, string | Uint8Array>) {
  const env = { PATH: process.env.PATH, GIT_CONFIG_GLOBAL: devNull, GIT_CONFIG_NOSYSTEM: '1' }
  const git = (...args: string[]) =>
    execFileSync('git', [...SETTINGS.flatMap((setting) => ['-c', setting]), ...args], {
      cwd: root,
      env,
      encoding: 'utf8',
      stdio: 'pipe',
    })

  function write(written: Record<string, string | Uint8Array>): void {
    for (const [path, content] of Object.entries(written)) {
      mkdirSync(dirname(join(root, path)), { recursive: true })
      writeFileSync(join(root, path), content)
    }
  }

  function commit(written: Record<string, string | Uint8Array> = {}): void {
    write(written)
    git('add', '--all')
    git('commit', '--quiet', '--message', 'Change')
  }

  mkdirSync(root, { recursive: true })
  git('init', '--quiet')
  if (files) commit(files)
  return { root, git, write, commit }
}
