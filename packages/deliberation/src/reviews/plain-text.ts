import { stripVTControlCharacters } from 'node:util'
import { maskSecrets } from '@dsh-confer/core/text'
import type { Finding } from '@dsh-confer/core/wire'
import { changesOf } from '../changes/result.ts'
import type { ChangeReview, LineFinding, SkipReason } from '../changes/types.ts'
import type { Branch, Deliberation } from '../wire.ts'

const SKIPPED: Record<SkipReason, string> = {
  binary: 'binary',
  large: 'too large',
  submodule: 'a repository of its own',
  lock: 'a lock file',
  generated: 'generated',
  secret: 'may hold secrets',
  'over-limit': 'over the limit',
  failed: 'its branch did not finish',
}

/** A reviewer's words must not reach a terminal as control codes, nor pass for a second line of ours. */
const oneLine = (text: string) => maskSecrets(stripVTControlCharacters(text)).replaceAll(/[\s\p{Cc}]+/gu, ' ')
const counted = (count: number, noun: string) => `${count} ${noun}${count === 1 ? '' : 's'}`

/** A run for a client without our card, but for its findings on lines. */
export function describeRun(run: Deliberation): string[] {
  const changes = changesOf(run)
  if (run.branches.length === 0 && run.failure) return [`No review. ${run.failure.message}`]
  return [...(changes ? describeChanges(changes, run) : []), ...run.branches.flatMap(describeBranch)]
}

/** As a compiler writes it, so that editors and CI can link to the line. */
export function describeLineFinding({ path, line, severity, text, shownBy, foundIn }: LineFinding): string {
  const notes = [shownBy && `Shown by: ${shownBy}`, !foundIn && '(Its quote was not found.)']
  return oneLine([`${path}:${line}: ${severity}: ${text}`, ...notes].filter(Boolean).join(' '))
}

function describeChanges(review: ChangeReview, { branches }: Deliberation): string[] {
  const { scope, source, since, files, added, deleted, skipped, findings } = review
  const tree = source === 'git' ? `since ${since ?? 'HEAD'}` : 'in this session'
  const when = scope === 'turn' ? 'in this turn' : tree
  const serious = findings.filter(({ severity }) => severity === 'serious').length
  const found = findings.length > 0 ? `${counted(findings.length, 'finding')}, ${serious} serious.` : 'Nothing found.'
  const isReviewed = branches.some(({ stopReason, share }) => share && stopReason === 'completed')
  if (files === 0) return [`No changes ${when}.`]
  return [
    `${counted(files, 'file')} changed ${when} (+${added} -${deleted}). ${isReviewed ? found : 'None was reviewed.'}`,
    ...(source === 'git' ? [] : ["Without git, only the file tools' edits are seen."]),
    ...skipped.map(({ path, reason, partly }) =>
      oneLine(`${partly ? 'Reviewed in part' : 'Not reviewed'}: ${path} (${SKIPPED[reason]})`),
    ),
  ]
}

function describeBranch({ packet, stopReason, diagnostic, omitted, share }: Branch): string[] {
  if (stopReason !== 'completed') return [`No review (${stopReason}). ${diagnostic}`]
  if (share) return []
  const lines = packet?.items?.map(describeFinding) ?? ['The review found nothing to add.']
  if (omitted) lines.push(`Left out to fit: ${omitted.characters} characters and ${omitted.images} images.`)
  return lines
}

function describeFinding({ kind, certainty, content, evidence }: Finding): string {
  const origin = evidence?.foundIn
  if (!origin) return `- ${kind} (${certainty}, unverified): ${oneLine(content)}`
  const where =
    origin.from === 'user' ? 'your message' : `a ${origin.tool} ${origin.from === 'tool-call' ? 'call' : 'result'}`
  return `- ${kind} (${certainty}): ${oneLine(content)}\n  Quote found in ${where}: ${oneLine(evidence.quote)}`
}
