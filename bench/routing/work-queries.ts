// These rules share no code with the index, so that a line which it fails to keep counts as a miss.
import type { Step, Turn } from './turns.ts'

/** So that one session with a long list of failures does not decide the figure. */
const PER_SESSION = 5
const ERROR_LINE =
  /^(?:E +)?(?:[\w.]+(?:Error|Exception): |(?:error|fatal|panic|ERROR|FAIL(?:ED)?|--- FAIL)\b|\S+: error\b)/
const MIN_ERROR_CHARACTERS = 25
const DIFF_HEADER = /^diff --git a\/(\S+)/gm

export interface WorkQuery {
  kind: string
  text: string
  /** Every session that met this error, or changed this file. */
  right: string[]
}

const withoutNumbers = (text: string) => text.replaceAll(/\d+/g, '0')
const lastSegments = (path: string, count: number) => path.split('/').slice(-count).join('/')

/** The same error on another day. */
function rerun(line: string): string {
  return line
    .replaceAll(/\/tmp\/[\w.-]+/g, '/tmp/run-k3x9q2')
    .replaceAll(/\b0x[\da-f]{6,}/g, '0x7f3a9c04d2e0')
    .replaceAll(/\b\d+\b/g, (number) => String(Number(number) + 17))
}

function errorLines({ tool, output }: Step): string[] {
  const lines = tool === 'bash' ? output.split('\n').map((line) => line.trim()) : []
  return lines.filter((line) => line.length >= MIN_ERROR_CHARACTERS && ERROR_LINE.test(line))
}

function editedPaths({ tool, args }: Step): string[] {
  return tool === 'edit' || tool === 'write' ? [String(args.file_path)] : []
}

/** An agent that has only a shell shows what it changed in its diff. */
function changedPaths({ steps }: Turn): string[] {
  const onlyShell = steps.every(({ tool }) => tool === 'bash')
  if (!onlyShell) return steps.flatMap(editedPaths)
  const diffs = steps.filter(({ args }) => String(args.command).includes('git diff'))
  return diffs.flatMap(({ output }) => Array.from(output.matchAll(DIFF_HEADER), ([, path = '']) => path))
}

export function queriesOf(sessions: ReadonlyMap<string, Turn[]>): Map<string, WorkQuery[]> {
  const facts = Array.from(sessions, ([id, turns]) => {
    const steps = turns.flatMap((turn) => turn.steps)
    const output = withoutNumbers(steps.map((step) => step.output).join('\n'))
    return { id, output, errors: steps.flatMap(errorLines), paths: turns.flatMap(changedPaths) }
  })
  const met = (line: string) => facts.filter(({ output }) => output.includes(withoutNumbers(line))).map(({ id }) => id)
  const changed = (end: string) =>
    facts.filter(({ paths }) => paths.some((path) => `/${path}`.endsWith(`/${end}`))).map(({ id }) => id)
  const some = (texts: string[]) => [...new Set(texts)].slice(0, PER_SESSION)

  return new Map(
    facts.map(({ id, errors, paths }) => [
      id,
      [
        ...some(errors).flatMap((line) => [
          { kind: 'error line', text: line, right: met(line) },
          {
            kind: 'error, rerun, in a question',
            text: `Have we run into this before? ${rerun(line)}`,
            right: met(line),
          },
        ]),
        ...some(paths.map((path) => lastSegments(path.replace(/^\//, ''), 3))).flatMap((path) => {
          const name = lastSegments(path, 1)
          return [
            { kind: 'changed path', text: path, right: changed(path) },
            { kind: 'file name, in a question', text: `Who touched ${name}?`, right: changed(name) },
          ]
        }),
      ],
    ]),
  )
}
