import { parseDiff, statusOf, unreadFile } from './diff.ts'
import { LARGE_BYTES } from './file-kind.ts'
import { git, inputOf, itemsOf, type GitOptions } from './git.ts'
import type { ChangedFile } from './types.ts'

const DIFF = ['diff-tree', '-r', '--patch', '--find-renames', '--no-ext-diff', '--no-textconv', '--submodule=short']
const RAW_ENTRY = /:\d+ \d+ (\w+) (\w+) (\w)\0([^\0]+)\0/g

/** What differs between two trees or commits, by paths from their root. */
export async function compareTrees(before: string, after: string, options: GitOptions): Promise<ChangedFile[]> {
  if (before === after) return []
  const large = await largeFiles(before, after, options)
  const withoutLarge = large.map(({ path }) => `:(exclude,literal)${path}`)
  const patch = await git([...DIFF, before, after, '--', ...withoutLarge], options)
  return [...(await markGenerated(parseDiff(patch), options)), ...large]
}

/** Asked first, since `core.bigFileThreshold` does not hold for a file that git has tried as a rename. */
async function largeFiles(before: string, after: string, options: GitOptions): Promise<ChangedFile[]> {
  const entries = [...(await git(['diff-tree', '-r', '-z', '--raw', before, after], options)).matchAll(RAW_ENTRY)]
  const input = entries.map(([, old, now]) => `${old}\n${now}\n`).join('')
  const sizes = (await git(['cat-file', '--batch-check=%(objectsize)'], { ...options, input })).split('\n')
  return entries.flatMap(([, , , status, path = ''], index) => {
    const isLarge = sizes.slice(2 * index, 2 * index + 2).some((size) => Number(size) > LARGE_BYTES)
    return isLarge ? unreadFile(path, statusOf(status !== 'A', status !== 'D'), 'large') : []
  })
}

async function markGenerated(files: ChangedFile[], options: GitOptions): Promise<ChangedFile[]> {
  if (files.length === 0) return files
  const input = inputOf(files.map(({ path }) => path))
  const answers = itemsOf(await git(['check-attr', '-z', '--stdin', 'linguist-generated'], { ...options, input }))
  const isGenerated = (index: number) => /^(?:set|true)$/.test(answers[3 * index + 2] ?? '')
  return files.map((file, index) =>
    file.kind === 'text' && isGenerated(index) ? { ...file, kind: 'generated' } : file,
  )
}
