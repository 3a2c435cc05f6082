import { cpSync, realpathSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { REPO_ROOT } from '@dsh-confer/launcher'

/** The user's folder, or a copy of the example. An earlier copy keeps its edits. */
export function prepareWorkspace(stateDir: string, chosen: string | undefined): string {
  if (chosen !== undefined) {
    if (!statSync(chosen, { throwIfNoEntry: false })?.isDirectory())
      throw new Error(`--workspace ${chosen} is not a folder.`)
    return realpathSync(chosen)
  }
  const copy = join(stateDir, 'workspace')
  cpSync(join(REPO_ROOT, 'examples/workspace'), copy, { recursive: true, force: false })
  return realpathSync(copy)
}
