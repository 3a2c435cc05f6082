import { entriesOf } from '../../src/turn/index.ts'

export const sh = (command, output = '', exitCode = 0) => ({ type: 'shell', command, output, exitCode })
export const edit = (path, before, after) => ({
  type: 'edit',
  edit: { path, how: 'changed', replacements: [{ before, after }] },
})
export const create = (path, after) => ({
  type: 'edit',
  edit: { path, how: 'created', replacements: [{ before: '', after }] },
})

export const read = (actions, project = {}) =>
  entriesOf(
    actions.map((action, step) => ({ ...action, call: { turn: 1, step, callId: 'c' } })),
    project,
  )

export async function checksOf(action, project = {}) {
  return (await read([action], project)).flatMap((entry) => entry.check ?? [])
}
