/** What a command line starts and edits. It imports nothing of the host, so a worker thread may use it. */

export { invocationsOf, type Invocation } from './checks/shell.ts'
export { fileRewrittenBy, shellEditsOf } from './edits/shell-edits.ts'
