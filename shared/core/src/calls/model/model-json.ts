import { runInNewContext } from 'node:vm'
import { jsonrepair } from 'jsonrepair'
import { failed, succeeded, type Outcome } from '../../outcome/outcome.ts'

const TEXT_LIMIT = 200_000
const CANDIDATE_LIMIT = 50
/** For all of a reply. Repair blocks the host, and a few thousand unpaired quotes keep it busy for many seconds. */
const REPAIR_MS = 250

/**
 * Finds the one JSON object with `key` in a model's reply. Fences, prose around it, inline thinking, trailing
 * commas and the like are harmless. An unfinished object, or two that differ, have no clear reading.
 */
export function readModelJson(text: string, key: string): Outcome<Record<string, unknown>> {
  if (text.length > TEXT_LIMIT) return failed('unreadable', `The reply is longer than ${TEXT_LIMIT} characters.`)

  const readings = new Map<string, Record<string, unknown>>()
  const deadline = performance.now() + REPAIR_MS
  for (const candidate of topLevelObjects(text.replace(/^\s*<think>[\s\S]*?<\/think>/, ''))) {
    // Repair only what is broken: it can misread a valid string that holds brackets.
    let value = attempt(() => candidate)
    if (!value && candidate.includes(key)) {
      value = attempt(() => repair(candidate, deadline))
      if (!value && performance.now() >= deadline) {
        return failed('unreadable', `The reply's JSON is too broken to repair within ${REPAIR_MS} ms.`)
      }
    }
    if (value && Object.hasOwn(value, key)) readings.set(JSON.stringify(value), value)
  }
  const [only, other] = readings.values()
  if (!only) return failed('unreadable', `The reply has no complete JSON object with "${key}".`)
  return other ? failed('unreadable', `The reply has several different objects with "${key}".`) : succeeded(only)
}

/** Only a script's timeout can interrupt synchronous code. Its timer counts whole milliseconds, so it gets one more. */
function repair(json: string, deadline: number): string {
  const timeout = Math.max(0, Math.ceil(deadline - performance.now())) + 1
  return runInNewContext('run()', { run: () => jsonrepair(keepStrayBackslashes(json)) }, { timeout }) as string
}

/** Repair drops a backslash that starts no escape, which would silently garble LaTeX, a regex or a Windows path. */
function keepStrayBackslashes(json: string): string {
  return json.replace(/\\(["'\\/bfnrt]|u[\da-fA-F]{4})?/g, (whole, escape?: string) => (escape ? whole : '\\\\'))
}

function attempt(json: () => string): Record<string, unknown> | undefined {
  try {
    return JSON.parse(json()) as Record<string, unknown>
  } catch {
    return undefined
  }
}

function* topLevelObjects(text: string): Generator<string> {
  const opening = /\{\s*["'“]?\w+["'”]?\s*:/g
  for (let count = 0; count < CANDIDATE_LIMIT; count++) {
    const start = opening.exec(text)?.index
    const end = start === undefined ? undefined : endOfObject(text, start)
    if (end === undefined) return
    yield text.slice(start, end)
    opening.lastIndex = end
  }
}

function endOfObject(text: string, start: number): number | undefined {
  let depth = 0
  let inString = false
  for (let at = start; at < text.length; at++) {
    const character = text[at]
    if (character === '\\') at++
    else if (character === '"') inString = !inString
    else if (inString) continue
    else if (character === '{') depth++
    else if (character === '}' && --depth === 0) return at + 1
  }
  return undefined
}
