import { timesOf, useLive, type ToolCardProps } from '@dsh-confer/ui'
import { useEffect, useRef } from 'preact/hooks'
import type { AskView, CardMeta } from '../wire.ts'

/** Where newer news than the tool's result is to be had, if anywhere. */
function livePath(call: ToolCardProps, meta?: CardMeta) {
  const { toolName, sessionId, callId } = call
  // What `ask_result` saw is part of the conversation, so it stays as it was.
  if (toolName === 'ask_result') return undefined
  // The call still runs, or Stop or a crash has taken its result.
  if (!meta) return `call?${new URLSearchParams({ sessionId, callId, ...timesOf(call) })}`
  const open = meta.asks?.find(({ state }) => state === 'waiting')
  return open && `batch?${new URLSearchParams({ batchId: open.batchId })}`
}

/** The asks of one tool call as they stand now, from its result and from the store. */
export function useAsks(call: ToolCardProps) {
  const { result, sessionRunning } = call
  const meta = result?.meta as CardMeta | undefined
  const path = livePath(call, meta)
  const live = useLive<AskView[]>(path, { active: !result && sessionRunning })
  // The path changes when the result comes, and the answers must not blink out meanwhile.
  const last = useRef(live.value)
  last.current = live.value ?? last.current
  const asks = meta
    ? (meta.asks ?? []).map((ask) => live.value?.find(({ askId }) => askId === ask.askId) ?? ask)
    : (last.current ?? [])
  // Polling ends soon after the answer, which a busy session takes only later.
  useEffect(() => {
    if (asks.some(({ postBack }) => postBack === 'due')) live.refresh()
  }, [sessionRunning])

  const isUnknown = live.value?.length === 0
  const hasAnswered = path === undefined || isUnknown || live.failure !== undefined
  return {
    meta,
    asks,
    isLive: path !== undefined,
    disconnected: live.disconnected,
    expired: meta !== undefined && isUnknown,
    /** The host's result, if that is all there is. */
    bare: !meta && asks.length === 0 && hasAnswered ? result : undefined,
  }
}
