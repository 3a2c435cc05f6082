import { useEffect, useLayoutEffect, useRef, useState } from 'preact/hooks'
import { useClient, useLanguage } from '../environment.ts'
import { languageOf } from '../host/context.ts'
import { island } from '../host/island.tsx'
import type { Mount } from '../mounts.tsx'
import { Loaded } from '../settings/section.tsx'
import type { Draw, HistoryProps } from './main.tsx'

/** Just above the plugins' own pages. */
export const PAGE_ORDER = 50
const TITLE = { en: 'Second opinions', zh: '第二意见' }

type Start = () => () => void
interface Turns {
  waiting: Start[]
  stop?: () => void
}

/** Every plugin offers the page. The first draws it, and hands over when it unloads. */
function onlyFirst(slot: string, start: Start): () => void {
  const turns = ((globalThis as Record<symbol, Turns | undefined>)[Symbol.for(`dsh-confer.${slot}`)] ??= {
    waiting: [],
  })
  if (turns.waiting.push(start) === 1) turns.stop = start()
  return () => {
    const wasFirst = turns.waiting[0] === start
    turns.waiting = turns.waiting.filter((other) => other !== start)
    if (!wasFirst) return
    turns.stop?.()
    turns.stop = turns.waiting[0]?.()
  }
}

/** The Second opinions page, and the card of `/confer`. */
export const historyPage: Mount = (ctx, client) => {
  const page = {
    name: 'settings.section',
    id: 'confer-history',
    order: PAGE_ORDER,
    label: () => TITLE[languageOf(ctx)],
  }
  for (const entry of [page, { name: 'conversation.chat.commandview', key: 'confer' }]) {
    const useProps = ({ close }: { close?(): void }) => ({ close, title: entry === page ? page.label() : undefined })
    const register = () => ctx.slots.register(entry, island(ctx, client, { View: Served, useProps }))
    ctx.slots.inject(entry.name, () => onlyFirst(entry.name, register))
  }
}

type ViewProps = Pick<HistoryProps, 'close' | 'title'>

/** Its script comes from the server when it is opened, so no chat pays to load it. */
function Served(props: ViewProps) {
  return <Loaded<{ script: string }> path="history/page">{({ script }) => <Frame script={script} {...props} />}</Loaded>
}

function Frame({ script, ...view }: ViewProps & { script: string }) {
  const element = useRef<HTMLDivElement>(null)
  const props = { ...view, client: useClient(), language: useLanguage() }
  const [module, setModule] = useState<{ draw: Draw }>()
  useEffect(() => {
    const url = URL.createObjectURL(new Blob([script], { type: 'text/javascript' }))
    void import(url).then(setModule).finally(() => URL.revokeObjectURL(url))
  }, [])
  useLayoutEffect(() => module?.draw(element.current!, props))
  useLayoutEffect(() => {
    const root = element.current!
    return () => module?.draw(root)
  }, [module])
  return <div ref={element} />
}
