import type { QuoteSource } from '@dsh-confer/core/findings'
import { eventsOf, type ContentBlock, type Message, type Session } from '@dsh-confer/core/host'
import { maskSecrets } from '@dsh-confer/core/text'
import { forkHistoryOf, selectWindow, snapshotOf, toolsRunBy } from '@dsh-confer/core/turn'
import type { Snapshot, ToolCall } from '@dsh-confer/core/turn'
import type { DeliberationConfig } from '../config.ts'
import type { Branch, Role, SkipReason } from '../wire.ts'
import type { Projection } from './projection.ts'

/** What a child is given of its parent's session. */
export interface History {
  /** The messages that it inherits, if it is a fork. */
  native?: Message[]
  content: ContentBlock[]
  /** The quotable texts in `content`. */
  sources: QuoteSource[]
  projectedSteps: number
  omitted?: Branch['omitted']
}

export interface Skip {
  skip: SkipReason
  diagnostic: string
}

export const NO_HISTORY: History = { content: [], sources: [], projectedSteps: 0 }

interface Reader {
  role: Role
  projection: Projection
  /** It runs on another provider than the Primary. */
  foreign: boolean
}

export function historyFor(session: Session, reader: Reader, config: DeliberationConfig): History | Skip {
  const { role, projection, foreign } = reader
  const masked = role === 'masked-review'
  const window = selectWindow(eventsOf(session), projection.size, (call) => masked && betrays(call, config.toolName))
  if (masked && window.decisions === 0) {
    return { skip: 'no-completed-step', diagnostic: 'There is no completed step to review yet.' }
  }

  // A fork cannot be edited: it must hold none of the window, and no secret for another provider.
  const offered = foreign ? undefined : forkHistoryOf(session)
  const fork = offered && window.steps.every(({ turn }) => turn > offered.throughTurn) ? offered : undefined
  const snapshot = snapshotOf(window, {
    mask: projection.mask,
    maxChars: projection.maxSnapshotChars,
    maxImages: projection.maxSnapshotImages,
    overflow: projection.overflow ?? config.overflow,
    nativeThroughTurn: fork?.throughTurn,
    redact: foreign ? maskSecrets : undefined,
  })
  if (snapshot.kind !== 'snapshot') return oversize(snapshot, projection.overflow ?? config.overflow)
  const { content, sources, omitted } = snapshot
  return { native: fork?.messages(), content, sources, omitted, projectedSteps: window.decisions }
}

/** An earlier deliberation states the incumbent, and a tool that reads session logs may return reasoning. */
function betrays(call: ToolCall, toolName: string): boolean {
  return toolsRunBy(call).some((name) => name === toolName || name.startsWith('session_'))
}

function oversize({ kind, size, limit }: Exclude<Snapshot, { kind: 'snapshot' }>, overflow: string): Skip {
  const advice = overflow === 'skip' ? 'Raise it, or set overflow to condense.' : 'Condensing was not enough.'
  if (kind === 'too-long') {
    const diagnostic = `The steps take ${size} characters, and maxSnapshotChars is ${limit}. ${advice}`
    return { skip: 'projection-over-budget', diagnostic }
  }
  const diagnostic = `The steps hold ${size} images, and maxSnapshotImages is ${limit}. ${advice}`
  return { skip: 'projection-image-limit', diagnostic }
}

export function hasImages({ native = [], content }: History): boolean {
  const holdsImage = (block: ContentBlock): boolean =>
    block.type === 'image' || (block.type === 'tool-result' && block.content.some(holdsImage))
  return content.some(holdsImage) || native.some((message) => message.content.some(holdsImage))
}
