import { readFile } from 'node:fs/promises'
import { resolve } from 'node:path'
import { parseArgs, type ParseArgsOptionsConfig } from 'node:util'
import * as v from 'valibot'

/** A mistake in the command or its input, shown without a stack. */
export class UsageError extends Error {}

export interface Subcommand {
  usage: string
  load(): Promise<{ run(args: string[]): Promise<void> }>
}

export async function main(work: (args: string[]) => Promise<void>): Promise<void> {
  try {
    await work(process.argv.slice(2))
  } catch (error) {
    if (!(error instanceof UsageError)) throw error
    console.error(error.message)
    process.exitCode = 1
  }
}

export async function dispatch(command: string, choices: Record<string, Subcommand>, [name = '', ...args]: string[]) {
  const chosen = new Map(Object.entries(choices)).get(name)
  if (chosen) return (await chosen.load()).run(args)
  const lines = Object.entries(choices).map(([known, { usage }]) => `  npm run ${command} -- ${known} ${usage}`)
  throw new UsageError(['Usage:', ...lines].join('\n'))
}

export function readFlags<T extends ParseArgsOptionsConfig>(args: string[], options: T, usage: string) {
  try {
    return parseArgs({ args, options, allowPositionals: true })
  } catch (error) {
    throw new UsageError(`${(error as Error).message}\n\n${usage}`)
  }
}

/** For a command that takes one file and some flags. */
export function readFileAndFlags<T extends ParseArgsOptionsConfig>(args: string[], options: T, usage: string) {
  const { values: flags, positionals } = readFlags(args, options, usage)
  const [file] = positionals
  if (file === undefined || positionals.length > 1) throw new UsageError(usage)
  return { file, flags }
}

export function wholeNumber(flag: string, text: string, min = 1): number {
  if (/^\d{1,9}$/.test(text) && Number(text) >= min) return Number(text)
  throw new UsageError(`--${flag} must be a whole number of ${min} or more, not "${text}".`)
}

/** Resolves a path from where the user ran npm. */
export function callerPath(path: string): string {
  return resolve(process.env.CONFER_CALLER_DIR ?? '', path)
}

export async function readText(path: string): Promise<string> {
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(await readFile(path))
  } catch (error) {
    throw new UsageError(`Cannot read ${path} as UTF-8: ${(error as Error).message}`)
  }
}

export function parseJson(text: string, where: string): unknown {
  try {
    return JSON.parse(text)
  } catch (error) {
    throw new UsageError(`${where} is not JSON: ${(error as Error).message}`)
  }
}

/** The rows of a JSON Lines file. `shape` is how an error describes a row. */
export async function readJsonLines<T extends { id: unknown }>(
  path: string,
  schema: v.GenericSchema<unknown, T>,
  shape: string,
): Promise<T[]> {
  const rows = new Map<unknown, T>()
  for (const [index, line] of (await readText(path)).split('\n').entries()) {
    if (line.trim() === '') continue
    const where = `Line ${index + 1} of ${path}`
    const parsed = v.safeParse(schema, parseJson(line, where), { abortEarly: true })
    if (!parsed.success) throw new UsageError(`${where} is not ${shape}:\n${v.summarize(parsed.issues)}`)
    const row = parsed.output
    if (rows.has(row.id)) throw new UsageError(`${where} repeats the id "${String(row.id)}".`)
    rows.set(row.id, row)
  }
  if (rows.size === 0) throw new UsageError(`${path} has no rows.`)
  return [...rows.values()]
}
