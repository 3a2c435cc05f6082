/** A session's log, read as Turns and Steps. */

export { forkHistoryOf } from './fork.ts'
export { sourcesOfMessages, type Mask } from './parts.ts'
export { requestOf } from './request.ts'
export { snapshotOf, type Snapshot } from './snapshot.ts'
export { latestTurnNumber, latestTurnSteps, stepsNewestFirst, toolsRunBy } from './steps.ts'
export type { Input, Step, ToolCall } from './steps.ts'
export { selectWindow } from './window.ts'
export { whatTurnDid, type TurnWork } from './work.ts'
export * from './changes/index.ts'
