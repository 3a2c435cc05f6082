import type { ChangedFile } from '../changes/types.ts'
import { isCosmetic, type Replacement } from './cosmetic.ts'
import { isDocs, isOutside, isToolSettings, languageOf } from './paths.ts'
import type { Effect } from './types.ts'

/** Something that was done to one file. */
export interface Edit {
  path: string
  /** `written` gives it a whole new text, and may have created it. `restored` brings an earlier text back. */
  how: 'changed' | 'created' | 'written' | 'deleted' | 'restored'
  /** Left out where the record does not show the text. */
  replacements?: Replacement[]
}

export function effectOf({ path, how, replacements }: Edit): Effect {
  if (isOutside(path)) return 'scratch'
  if (isDocs(path)) return 'docs'
  const language = languageOf(path)
  if (!language || isToolSettings(path)) return 'config'
  return how === 'changed' && replacements?.every((each) => isCosmetic(each, language)) ? 'cosmetic' : 'code'
}

export function editOfDiff({ path, status, kind, hunks }: ChangedFile): Edit {
  const side = (lines: string[], leftOut: string) =>
    lines.flatMap((line) => (line.startsWith(leftOut) ? [] : [line.slice(1)])).join('\n')
  const replacements = hunks.map(({ lines }) => ({ before: side(lines, '+'), after: side(lines, '-') }))
  const how = ({ added: 'created', deleted: 'deleted', modified: 'changed', renamed: 'changed' } as const)[status]
  return { path, how, replacements: kind === 'text' && hunks.length > 0 ? replacements : undefined }
}
