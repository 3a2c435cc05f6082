import { stripVTControlCharacters } from 'node:util'
import { maskSecrets } from '@dsh-confer/core/text'

/** Only a line's beginning is looked at, which bounds the time that the patterns take. */
const LINE_CHARACTERS = 400
/** Of one output. Past this, its first and last errors are kept. */
const MAX_ERRORS = 40
/** A failed command that says why in words of its own does so at the end. */
const LAST_LINES = 2

/** The ways in which programs announce an error. */
const ANNOUNCED = [
  /(?:Error|Exception|Warning|Fault)(?: \[\w+\])?(?::|$)/,
  /\b(?:error|fatal|panic|exception)(?: ?\[[\w/-]+\]| [A-Z]+\d+)?:/i,
  /\b(?:ERROR|ERR!|FATAL|CRITICAL|FAIL(?:ED|URE)?|E(?:ACCES|ADDRINUSE|CONN[A-Z]+|NO[A-Z]+|PERM|TIMEDOUT))(?!\w)/,
  /^\s*(?:E:? |[✗✘×✖] |\(fail\)|not ok |npm error )/,
  /command not found|no such file|permission denied|segmentation fault|panicked at|connection refused/i,
  /^\S+\.\w+:\d+:\d+: \S/,
  /^(?:Error |ERR_[A-Z]|CONFLICT \(|curl: \(\d)|: \*\*\* |undefined reference to|\([\w:]+Error\)$/,
  // Python names an exception with its module, and many have no "Error" in their name.
  /^(?:[a-z_]\w*\.)+[A-Z][\w.]*: \S/,
  /\b(?:level|severity)"?[=:] ?"?(?:error|fatal)\b/i,
  /(?:错误|异常|失败)[:：]/,
]
/** Words that mark an error only in the output of something that went wrong. */
const TROUBLE =
  /error|fail|cannot|can't|could ?n[o']t|unable|invalid|unexpected|undefined|unknown|missing|denied|not found|timed? ?out|expected|错误|异常|失败|无法|找不到/i
/** Source code, also behind a line number or in a diff, and tests that passed, both speak of errors that did not occur. */
const NO_ERROR = [
  /^(?:\S+?[:-])?[\s\d:|→>+-]*(?:raise|throw|except|catch|class|def|func|return|import|from|if|assert|#|\/\/|\*)[ (]/,
  /^\s*(?:at |File "|PASS|ok |[✓✔]|--- PASS|=== RUN)|\(pass\)|\.\.\. ok$|\b0 (?:fail|error)/,
]
/** What follows this is a message, even if it reads like code, as in `AssertionError: assert 3 == 4`. */
const OPENS_AS_ERROR = /^[\w.]*(?:error|exception|fatal|panic): /i
/** A file that is shown, by `read`, `cat -n` or a diff, may mention trouble on every line. */
const LISTING = /^(?:\d+(?:[:→\t]| +\|)|[+-]\s)/
const FAILED_COMMAND = /^\[exit code: [1-9]\d*\]$/m
const HOST_MARKER = /^\[(?:exit code: \d+|stderr)\]$/

const isNoError = (line: string) => !OPENS_AS_ERROR.test(line) && NO_ERROR.some((pattern) => pattern.test(line))

export function statesError(line: string): boolean {
  const start = line.slice(0, LINE_CHARACTERS).trimEnd()
  return ANNOUNCED.some((pattern) => pattern.test(start)) && !isNoError(start)
}

/** The lines of a tool's output that say what went wrong, masked. */
export function errorsIn(output: string, isError: boolean): string[] {
  const plain = stripVTControlCharacters(output)
  const failed = isError || FAILED_COMMAND.test(plain)
  if (!failed && !plain.split('\n').some(statesError)) return []

  // Masked whole, because a credential may span lines.
  const lines = maskSecrets(plain)
    .split('\n')
    .map((line) => line.slice(0, LINE_CHARACTERS).trim())
    .filter((line) => /\p{L}/u.test(line) && !HOST_MARKER.test(line) && !isNoError(line))
  const errors = lines.filter(
    (line, at) =>
      statesError(line) || (TROUBLE.test(line) && !LISTING.test(line)) || (failed && at >= lines.length - LAST_LINES),
  )
  const distinct = [...new Set(errors)]
  return distinct.toSpliced(MAX_ERRORS / 2, Math.max(0, distinct.length - MAX_ERRORS))
}
