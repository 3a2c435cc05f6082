export { changeOf, linesOf, numberedDiff, parseDiff } from './diff.ts'
export type { CallPosition, ChangedFile, Changes, DiffLine, FileKind, Hunk } from './types.ts'
export { turnChanges, watchChanges } from './watch.ts'
export { namesCommit, workingChanges } from './working.ts'
