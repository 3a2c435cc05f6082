import { isConferTool } from '../../host/registry.ts'
import { paced } from '../../outcome/paced.ts'
import type { CallPosition } from '../changes/types.ts'
import type { Edit } from '../edits/edit.ts'
import type { Step, ToolCall } from '../steps.ts'

export interface ShellAction {
  type: 'shell'
  command: string
  powershell?: boolean
  directory?: string
  output: string
  /** `unfinished` if it was stopped or is still running. Left out if the log does not have it. */
  exitCode?: number | 'unfinished'
}

/** What a tool call did, whichever tool it was. `unseen` is work that the log does not show, such as a subagent's. */
export type Action = { call: CallPosition } & (ShellAction | { type: 'edit'; edit: Edit } | { type: 'unseen' })

const CHANGES_NOTHING =
  /^(?:read\w*|glob|grep|web_\w+|todo_write|job_(?:list|kill)|ask_user\w*|present|skill|\w*goal|\w*plan\w*|session_\w+|list_\w+|working_directory)$/
const EXIT_CODE = /\[(?:exit code:|Command finished with exit code|shell exited: code) (-?\d+)\][^[]*$/
const CUT_SHORT = /^\[(?:timed out after|stopped:|(?:shell )?killed by signal|sandbox:)|command timed out/m
const JOB_STARTED = /(?:^started|moved to) background job ([\w-]+)/
const JOB_NOTICE = /^background job ([\w-]+) /
const JOB_ENDED = /\[status: (?:completed|killed|failed)(?:, exit code: (\d+))?[^\]]*\]/
/** The host writes its markers last. */
const endOf = (text: string) => text.slice(-600)

/** The actions of these Steps, in order. A background job stands where it ended. */
export async function actionsOf(steps: readonly Step[]): Promise<Action[]> {
  const actions = new Set<Action>()
  const jobs = new Map<string, Action & ShellAction>()
  const ended = new Set<string>()

  function hearOfJob(id: string, text: string, call: CallPosition): void {
    const job = jobs.get(id)
    const end = JOB_ENDED.exec(endOf(text))
    if (!job) actions.add({ call, type: 'unseen' })
    if (!job || !end || ended.has(id)) return
    ended.add(id)
    actions.delete(job)
    actions.add(Object.assign(job, { call, exitCode: end[1] === undefined ? 'unfinished' : Number(end[1]) }))
  }

  for await (const { turn, step, inputs, calls } of paced(steps)) {
    for (const { id, text, fromHuman, fromAgent } of inputs) {
      const job = fromHuman ? undefined : JOB_NOTICE.exec(text)?.[1]
      if (job) hearOfJob(job, text, { turn, step, callId: id })
      else if (fromAgent) actions.add({ call: { turn, step, callId: id }, type: 'unseen' })
    }
    for (const each of calls.flatMap((outer) => outer.nested ?? outer)) {
      const call = { turn, step, callId: each.id }
      const text = each.result?.text ?? ''
      if (each.name === 'job_output') {
        const id = argumentsOf(each).job_id ?? ''
        const job = jobs.get(id)
        if (job) job.output += `\n${text}`
        hearOfJob(id, text, call)
        continue
      }
      const action = actionOf(each, call)
      if (action) actions.add(action)
      const job = JOB_STARTED.exec(endOf(text))?.[1]
      if (job && action?.type === 'shell') {
        ended.delete(job)
        jobs.set(job, Object.assign(action, { exitCode: 'unfinished' }))
      }
    }
  }
  return [...actions]
}

function actionOf(toolCall: ToolCall, call: CallPosition): Action | undefined {
  const { name, result } = toolCall
  if (!result || CHANGES_NOTHING.test(name) || isConferTool(name)) return undefined
  if (!/^(?:bash|pwsh|write|edit|str_replace_editor)$/.test(name)) return { call, type: 'unseen' }
  if (result.isError) return undefined

  const args = argumentsOf(toolCall)
  if (name === 'bash' || name === 'pwsh') {
    const end = endOf(result.text)
    const exitCode = CUT_SHORT.test(end) ? 'unfinished' : Number(EXIT_CODE.exec(end)?.[1] ?? 0)
    const { command = '', workdir: directory } = args
    return { call, type: 'shell', command, directory, powershell: name === 'pwsh', output: result.text, exitCode }
  }
  if (args.command === 'view') return undefined
  const whole = args.content ?? args.file_text
  const isNew = args.command === 'create' || /^Created file$/m.test(result.text)
  const after = whole ?? args.new_string ?? args.new_str ?? ''
  const edit: Edit = {
    path: args.file_path ?? args.path ?? '',
    how: whole === undefined ? 'changed' : isNew ? 'created' : 'written',
    replacements: [{ before: args.old_string ?? args.old_str ?? '', after }],
  }
  return { call, type: 'edit', edit }
}

/** Those that are text. A model can write anything here. */
function argumentsOf(call: ToolCall): Partial<Record<string, string>> {
  try {
    const entries = Object.entries(JSON.parse(call.arguments) as object)
    return Object.fromEntries(entries.filter(([, value]) => typeof value === 'string'))
  } catch {
    return {}
  }
}
