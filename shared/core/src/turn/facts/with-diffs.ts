import type { CallPosition } from '../changes/types.ts'
import { effectOf, type Edit } from '../edits/edit.ts'
import { hasScratchName } from '../edits/paths.ts'
import type { Entry } from './entries.ts'
import { isSameFile } from './hindsight.ts'
import { standingOf } from './standing.ts'

/** What git saw change after a call, or nothing if that cannot be told. */
export type DiffSince = (call: CallPosition) => Promise<Edit[] | undefined>

const OUTSIDE_WORKSPACE = /^(?:[/~]|\.\.|[a-z]:)/i

/** Corrects what the calls say of the time after each kind's last check, by what really changed in it. */
export async function correctByDiffs(entries: Entry[], diffSince: DiffSince): Promise<void> {
  for (const kind of ['tests', 'build', 'types', 'lint'] as const) {
    const { last } = standingOf(entries, kind)
    if (!last) continue
    const later = entries.slice(entries.findLastIndex(({ call }) => call === last.call) + 1)
    const recorded = later.filter((entry) => entry.type === 'edit')
    const writer = later.find(({ type }) => type === 'write' || type === 'unseen')
    const diff = writer || recorded.length > 0 ? await diffSince(last.call) : undefined
    if (!diff) continue

    const real = diff.filter((edit) => effectOf(edit) === 'code')
    for (const entry of recorded) {
      const { path } = entry.edit
      const inSubmodule = diff.some((edit) => path.startsWith(`${edit.path}/`))
      const isReal = OUTSIDE_WORKSPACE.test(path) || inSubmodule || real.some((edit) => isSameFile(edit.path, path))
      if (entry.effect === 'code' && !isReal) entry.effect = 'cosmetic'
    }
    // A formatter's changes could not be told from the writer's.
    if (!writer || later.some(({ type }) => type === 'rearrange' || type === 'unstash')) continue
    const unrecorded = real.filter(
      ({ path, how }) =>
        !(how === 'created' && hasScratchName(path)) && !recorded.some(({ edit }) => isSameFile(edit.path, path)),
    )
    const found = unrecorded.map((edit): Entry => ({ type: 'edit', edit, effect: 'code', call: writer.call }))
    entries.splice(entries.indexOf(writer), 0, ...found)
  }
}
