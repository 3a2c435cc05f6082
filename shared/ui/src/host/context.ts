import type { Localized } from '@dsh-confer/core/wire'

export interface SlotEntry {
  name: string
  /** For a list slot. */
  id?: string
  /** For a keyed slot. */
  key?: string
  order?: number
  label?: () => string
}

/** The part of the browser's Cordis context that both host lines have. */
export interface HostContext {
  slots: {
    inject(name: string, register: () => () => void): void
    spec(name: string): { kind: string } | undefined
    register(entry: SlotEntry, component: (props: never) => unknown): () => void
  }
  locale: {
    getSnapshot(): { active: string }
    subscribe(listener: () => void): () => void
  }
  effect(acquire: () => () => void): void
  get(service: string): unknown
}

/** A required service that a host lacks would leave the plugin pending for ever. */
export const REQUIRED_SERVICES = ['slots', 'locale']

/** DSH 0.2 has more languages than we do. Every Chinese one gets Chinese, and the rest English. */
export function languageOf(ctx: HostContext): keyof Localized {
  return ctx.locale.getSnapshot().active.startsWith('zh') ? 'zh' : 'en'
}
