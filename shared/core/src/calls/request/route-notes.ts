import type { Route } from '../../host/models.ts'
import type { Runtime } from '../../plugin/runtime.ts'
import type { Optional } from './refused.ts'

/** A local server may be restarted with other flags, or with another model under the same name. */
const KEPT_MS = 3_600_000

/** What earlier calls have shown about a model and its server. */
export interface RouteNotes {
  refuses: Set<Optional>
  /** Its chat template opens the thinking, so text is thinking until a closing tag says otherwise. */
  opensThinking: boolean
  until: number
}

const notesByPlugin = new WeakMap<Runtime, Map<string, RouteNotes>>()

export function notesOn(runtime: Runtime, { provider, model }: Route): RouteNotes {
  const all = notesByPlugin.get(runtime) ?? new Map<string, RouteNotes>()
  const key = JSON.stringify([provider, model])
  const kept = all.get(key)
  if (kept && kept.until > Date.now()) return kept

  const notes: RouteNotes = { refuses: new Set(), opensThinking: false, until: Date.now() + KEPT_MS }
  notesByPlugin.set(runtime, all.set(key, notes))
  return notes
}
