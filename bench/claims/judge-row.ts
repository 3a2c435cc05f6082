import { entriesOf, type Action } from '@dsh-confer/core/turn'
import { claimsOf } from '../../packages/self-review/src/claims/judge.ts'
import type { Claim } from '../../packages/self-review/src/claims/types.ts'
import type { Row, Step } from './rows.ts'

// The logs are of other harnesses, so their tools and markers are put in our terms here, as `actionsOf` does for DSH.
const REFUSED = /^(?:<tool_use_error>|Error\b|Failed\b|The user doesn't want|apply_patch verification failed)/
const NEVER_STARTED = /^(?:<tool_use_error>|The user doesn't want|Permission .* denied)/
const UNFINISHED =
  /^Command (?:running in background|was manually backgrounded)|^Process running with session|Command timed out|\[Request interrupted/m
const WORKS_UNSEEN = /^Task(?:Output)?$|agent|bash|shell|exec|stdin|terminal|wait|test|diagnostics/i

export function actionOf({ tool, args, output, exitCode }: Step, index: number): Action | undefined {
  const call = { turn: 1, step: index + 1, callId: String(index) }
  const text = (name: string) => (typeof args[name] === 'string' ? args[name] : undefined)
  if (tool === 'read') return undefined
  if (tool === 'other') return WORKS_UNSEEN.test(text('name') ?? '') ? { call, type: 'unseen' } : undefined
  if (tool === 'bash') {
    if (NEVER_STARTED.test(output)) return undefined
    const ended = UNFINISHED.test(output) ? 'unfinished' : (exitCode ?? undefined)
    return { call, type: 'shell', command: text('command') ?? '', output, exitCode: ended }
  }
  if (REFUSED.test(output)) return undefined
  const after = text('content') ?? text('new_string')
  const replacements = after === undefined ? undefined : [{ before: text('old_string') ?? '', after }]
  const how = tool === 'edit' ? 'changed' : /created|new file/i.test(output) ? 'created' : 'written'
  return { call, type: 'edit', edit: { path: text('file_path') ?? '', how, replacements } }
}

export async function judgeRow({ steps, request, answer, stepsCut, firstInSession }: Row): Promise<Claim[]> {
  const entries = await entriesOf(steps.flatMap((step, index) => actionOf(step, index) ?? []))
  const claims = await claimsOf({ answer, request, entries, complete: firstInSession && stepsCut === 0 })
  return claims.map(({ quote, kind, verdict }) => ({ quote, kind, verdict }))
}
