import type { Row, Step } from './rows.ts'

/** Chosen by name alone, so that the shipped code has no say in what it is tested on. */
const SOURCE = /\.(?:[jt]sx?|py|go|rs|java|rb|php|c|cs)$/
const NOT_SOURCE = /^\/tmp\/|(?:^|\/)(?:tests?\/|test_|repro)|[._]test\.\w+$/

function editsSource({ tool, args, output }: Step): boolean {
  const inPlace = tool === 'bash' && /^(?:cd \S+ && )?sed -i [^\n]*$/.test(String(args.command))
  const path = inPlace ? String(args.command).split(' ').at(-1) : args.file_path
  const edits = inPlace || ((tool === 'edit' || tool === 'write') && !/error/i.test(output.slice(0, 20)))
  return edits && !changesOnlyComments(args) && SOURCE.test(String(path)) && !NOT_SOURCE.test(String(path))
}

function changesOnlyComments({ old_string: before, new_string: after }: Step['args']): boolean {
  const code = (text: unknown) => String(text).replace(/(?:\/\/|#).*|\s/g, '')
  return before !== undefined && code(before) === code(after)
}

/** The Turn without its commands, as the whole of a session. */
export function withoutCommands(row: Row): Row {
  return { ...row, steps: row.steps.filter(({ tool }) => tool !== 'bash'), stepsCut: 0, firstInSession: true }
}

export function withLastEditAtEnd(row: Row): Row | undefined {
  const edit = row.steps.findLast(editsSource)
  return edit && { ...row, steps: [...row.steps.filter((step) => step !== edit), edit] }
}
