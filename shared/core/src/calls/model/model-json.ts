import { runInNewContext } from 'node:vm'
import { jsonrepair } from 'jsonrepair'
import { failed, succeeded, type Outcome } from '../../outcome/outcome.ts'
import { splitThinking } from '../../text/thinking.ts'

const TEXT_LIMIT = 200_000
const CANDIDATE_LIMIT = 50
/** For all of a reply. Repair blocks the host, and a few thousand unpaired quotes keep it busy for many seconds. */
const REPAIR_MS = 250

export const SEVERAL_ANSWERS = unreadable('The reply has several different answers.', '回复中有多个互不相同的答案。')

type Json = Record<string, unknown>

/**
 * Finds the one JSON object with any of `keys` in a model's reply. Fences, prose around it, thinking, trailing commas
 * and the like are harmless. An object that is unfinished, or two that differ, have no clear reading.
 */
export function readModelJson(reply: string, ...keys: [string, ...string[]]): Outcome<Json> {
  const found = readModelObjects(reply, keys)
  if (!found.ok) return found
  const [only, other] = found.value
  return other ? SEVERAL_ANSWERS : succeeded(only)
}

/** Every different object with any of `keys`, for a caller that knows how to join them. */
export function readModelObjects(reply: string, keys: string[]): Outcome<[Json, ...Json[]]> {
  // Only the JSON is wanted, and one that the model dropped must never be acted on.
  const text = splitThinking(reply, 'thinking').answer
  if (text.length > TEXT_LIMIT) {
    return unreadable(`The reply is longer than ${TEXT_LIMIT} characters.`, `回复超过了 ${TEXT_LIMIT} 个字符。`)
  }

  const readings = new Map<string, Json>()
  const deadline = performance.now() + REPAIR_MS
  for (const { json, isWhole } of topLevelObjects(text)) {
    if (!keys.some((key) => json.includes(key))) continue
    // Repair only what is broken: it can misread a valid string that holds brackets.
    const value = isWhole && (attempt(() => json) ?? attempt(() => repair(json, deadline)))
    // Broken code may be passed over. A broken answer may not, or an "all is well" beside it would stand for it.
    if (!value && (performance.now() >= deadline || keys.some((key) => json.includes(`"${key}"`)))) {
      return unreadable("The reply's JSON is unfinished or broken.", '回复中的 JSON 不完整或已损坏。')
    }
    if (value && keys.some((key) => Object.hasOwn(value, key))) readings.set(JSON.stringify(value), value)
  }
  const [first, ...others] = readings.values()
  if (first) return succeeded([first, ...others])
  return unreadable('The reply lacks the JSON that was asked for.', '回复中没有所要求的 JSON。')
}

function unreadable(en: string, zh: string) {
  return failed('unreadable', { en, zh })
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

function attempt(json: () => string): Json | undefined {
  try {
    return JSON.parse(json()) as Json
  } catch {
    return undefined
  }
}

function* topLevelObjects(text: string): Generator<{ json: string; isWhole: boolean }> {
  const opening = /\{\s*["'“]?\w+["'”]?\s*:/g
  for (let count = 0; count < CANDIDATE_LIMIT; count++) {
    const start = opening.exec(text)?.index
    if (start === undefined) return
    const end = endOfObject(text, start)
    yield { json: text.slice(start, end), isWhole: end !== undefined }
    if (end === undefined) return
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
