import type { ContentBlock } from '@deepseek-ai/dsh-llm'
import type { QuoteSource } from '../findings/receipts.ts'
import { fence } from '../text/index.ts'
import { condenseImages, condenseText, shortened, withoutImages } from './condense.ts'
import { inputPart, stepParts, type Mask, type Part } from './parts.ts'
import type { Step } from './steps.ts'
import type { StepWindow } from './window.ts'

const OLDER_CHARS = 16_000
const OLDER_PART_CHARS = 1000
const HEADINGS = {
  older: 'Earlier work, shortened. There may be more before it:\n',
  request: 'The request:\n',
  steps: 'The work to look at:\n',
}

export interface SnapshotOptions {
  mask: Mask
  maxChars: number
  maxImages: number
  overflow: 'skip' | 'condense'
  /** The reader has this Turn and those before it already. */
  nativeThroughTurn?: number
  /** Applied to every text before it is measured. */
  redact?(text: string): string
}

/** What condensing left out of the window. */
export interface Omitted {
  texts: number
  characters: number
  images: number
}

export type Snapshot =
  | { kind: 'snapshot'; content: ContentBlock[]; sources: QuoteSource[]; omitted?: Omitted }
  | { kind: 'too-long' | 'too-many-images'; size: number; limit: number }

/**
 * A window as prompt content: older history as far as there is room, the request, then the Steps. It is built from
 * Steps alone, which hold no reasoning.
 */
export function snapshotOf(window: StepWindow, options: SnapshotOptions): Snapshot {
  const { mask, maxChars, maxImages, redact = (text) => text } = options
  const requestIds = new Set(window.request.map(({ id }) => id))
  const redacted = (part: Part) => ({ ...part, text: redact(part.text) })
  const partsOf = (step: Step) =>
    stepParts({ ...step, inputs: step.inputs.filter(({ id }) => !requestIds.has(id)) }, mask).map(redacted)

  const request = window.request.map(inputPart).map(redacted)
  const whole = [...request, ...window.steps.flatMap(partsOf)]
  const room = maxChars - HEADINGS.request.length - HEADINGS.steps.length
  const parts = options.overflow === 'condense' ? condensed(whole, room, maxImages) : whole
  if (countImages(parts) > maxImages) return { kind: 'too-many-images', size: countImages(whole), limit: maxImages }
  const spare = room - sizeOf(parts)
  if (spare < 0) return { kind: 'too-long', size: sizeOf(whole) + maxChars - room, limit: maxChars }

  const older = olderParts(window, partsOf, Math.min(OLDER_CHARS, spare) - HEADINGS.older.length, options)
  const content = merged([
    ...section(HEADINGS.older, older),
    ...section(HEADINGS.request, parts.slice(0, request.length)),
    ...section(HEADINGS.steps, parts.slice(request.length)),
  ])
  return { kind: 'snapshot', content, sources: [...older, ...parts].flatMap(sourceOf), omitted: omitted(whole, parts) }
}

function condensed(parts: Part[], room: number, maxImages: number): Part[] {
  const fewerImages = condenseImages(parts, Math.max(0, countImages(parts) - maxImages))
  const excess = sizeOf(fewerImages) - room
  return (excess > 0 && condenseText(fewerImages, excess)) || fewerImages
}

function olderParts(window: StepWindow, partsOf: (step: Step) => Part[], room: number, options: SnapshotOptions) {
  const newestFirst: Part[] = []
  let left = room
  for (const step of window.older()) {
    if (step.turn <= (options.nativeThroughTurn ?? 0)) break
    const parts = partsOf(step).map((part) => withoutImages(shortened(part, OLDER_PART_CHARS)))
    // A Step that shows nothing still counts, so that the walk always ends soon.
    left -= Math.max(sizeOf(parts), 100)
    if (left < 0) break
    newestFirst.push(...parts.toReversed())
  }
  return newestFirst.toReversed()
}

const written = ({ tag, text, attributes }: Part) => `${fence(tag, text, attributes)}\n`
const sizeOf = (parts: Part[]) => parts.reduce((size, part) => size + written(part).length, 0)
const countImages = (parts: Part[]) => parts.reduce((count, part) => count + part.images.length, 0)

function section(heading: string, parts: Part[]): ContentBlock[] {
  if (parts.length === 0) return []
  const blocks = parts.flatMap((part): ContentBlock[] => [{ type: 'text', text: written(part) }, ...part.images])
  return [{ type: 'text', text: heading }, ...blocks]
}

function merged(blocks: ContentBlock[]): ContentBlock[] {
  const result: ContentBlock[] = []
  for (const block of blocks) {
    const last = result.at(-1)
    if (last?.type === 'text' && block.type === 'text') last.text += block.text
    else result.push(block)
  }
  return result
}

function sourceOf({ where, text, whole }: Part): QuoteSource[] {
  if (where === undefined) return []
  return [whole === undefined ? { where, text } : { where, text: whole, shown: text }]
}

function omitted(before: Part[], after: Part[]): Omitted | undefined {
  const cuts = after.flatMap(({ text, whole }) => (whole === undefined ? [] : [whole.length - text.length]))
  const images = countImages(before) - countImages(after)
  if (cuts.length === 0 && images === 0) return undefined
  return { texts: cuts.length, characters: cuts.reduce((sum, cut) => sum + cut, 0), images }
}
