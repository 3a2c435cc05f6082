import type { QuoteSource } from '@dsh-confer/core/findings'
import { eventsOf, type ContentBlock, type Message, type Session } from '@dsh-confer/core/host'
import { maskSecrets } from '@dsh-confer/core/text'
import { forkHistoryOf, selectWindow, snapshotOf, toolsRunBy, withoutEmptyTurns } from '@dsh-confer/core/turn'
import type { Snapshot, ToolCall } from '@dsh-confer/core/turn'
import type { Localized } from '@dsh-confer/core/wire'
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
  why: Localized
}

export const NO_STEP: Skip = {
  skip: 'no-completed-step',
  why: {
    en: 'There is no completed step to review yet. /deliberate changes reviews uncommitted work.',
    zh: '还没有可供审查的已完成步骤。/deliberate changes 可审查未提交的改动。',
  },
}

export const NO_HISTORY: History = { content: [], sources: [], projectedSteps: 0 }

const COULD_SHORTEN = {
  en: 'To review them anyway, set "When the steps are too long" to "Shorten the largest results".',
  zh: '如仍要审查，请将“步骤过长时”设为“缩短最长的结果”。',
}
const STILL_TOO_LONG = { en: 'Shortening them was not enough.', zh: '缩短之后仍然超出。' }

interface Reader {
  role: Role
  projection: Projection
  /** It runs on another provider than the Primary. */
  foreign: boolean
}

export function historyFor(session: Session, reader: Reader, config: DeliberationConfig): History | Skip {
  const { role, projection, foreign } = reader
  const masked = role === 'masked-review'
  const window = selectWindow(
    withoutEmptyTurns(eventsOf(session)),
    projection.size,
    (call) => masked && betrays(call, config.toolName),
  )
  if (masked && window.decisions === 0) return NO_STEP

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
  const advice = overflow === 'skip' ? COULD_SHORTEN : STILL_TOO_LONG
  const isText = kind === 'too-long'
  const why = {
    en: `The steps hold ${size} ${isText ? 'characters' : 'images'}, and the limit is ${limit}. ${advice.en}`,
    zh: `这些步骤共有 ${size} ${isText ? '个字符' : '张图片'}，上限为 ${limit}。${advice.zh}`,
  }
  return { skip: isText ? 'projection-over-budget' : 'projection-image-limit', why }
}

export function hasImages({ native = [], content }: History): boolean {
  const holdsImage = (block: ContentBlock): boolean =>
    block.type === 'image' || (block.type === 'tool-result' && block.content.some(holdsImage))
  return content.some(holdsImage) || native.some((message) => message.content.some(holdsImage))
}
