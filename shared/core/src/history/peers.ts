import type { Context } from '@deepseek-ai/cordis'
import { sharedState } from '../host/registry.ts'
import type { Outcome } from '../outcome/outcome.ts'
import type { FeatureStatus } from '../wire.ts'
import type { HistoryEntry, Ratings } from './types.ts'

/** A loaded plugin, as the one that serves the page sees it. They may be of any version, so this may only gain fields. */
export interface Peer {
  /** Adds its runs from before there was a history, and forgets the sessions that have been deleted. */
  catchUp(): Promise<void>
  details(runId: string): HistoryEntry['details']
  remove(runIds: string[] | 'all'): Promise<Outcome<unknown>>
  /** A rated run as a row for `npm run eval`. */
  evalRow(runId: string, ratings: Ratings): Promise<object | undefined>
  /** What is switched off or broken. */
  problems(): FeatureStatus[]
  toolChars(): number
  /** Takes on what only one plugin may do, and gives the way to stop. */
  lead(): () => void
}

interface Group {
  peers: Map<string, Peer>
  leader?: { peer: Peer; stop(): void }
}

const groups = sharedState('peers', () => new WeakMap<object, Group>())

function groupOf({ root }: Context): Group {
  const group = groups.get(root) ?? { peers: new Map() }
  groups.set(root, group)
  return group
}

/** By the plugins' names. */
export const peersOf = (ctx: Context): ReadonlyMap<string, Peer> => groupOf(ctx).peers

/** The first to join leads, and hands over when it unloads. */
export function joinPeers(ctx: Context, name: string, peer: Peer): void {
  const group = groupOf(ctx)
  function elect() {
    const [first] = group.peers.values()
    if (group.leader?.peer === first) return
    group.leader?.stop()
    group.leader = first && { peer: first, stop: first.lead() }
  }
  ctx.effect(() => {
    group.peers.set(name, peer)
    elect()
    return () => {
      group.peers.delete(name)
      elect()
    }
  })
}
