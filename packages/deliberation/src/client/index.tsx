import { answerMark, commandCard, defineClient, dock, historyPage, messageRow, toolCard } from '@dsh-confer/ui'
import { CommandCard, ToolCard } from './cards.tsx'
import { ReviewMessage, ToolLine } from './lines.tsx'
import { ReviewDock, ReviewMark } from './reviews.tsx'
import { deliberationSettings } from './settings.tsx'
import css from './style.css'

const DEFAULT_NAME = 'deliberate'

/** Cards are keyed by tool name, which `toolName` can change. */
const renamedToolCard: ReturnType<typeof toolCard> = (ctx, client) => {
  ctx.effect(() => {
    let loaded = true
    void client.api.get<{ name: string }>('tool').then((tool) => {
      if (loaded && tool.ok && tool.value.name !== DEFAULT_NAME)
        toolCard(tool.value.name, ToolCard, ToolLine)(ctx, client)
    })
    return () => {
      loaded = false
    }
  })
}

export const { inject, apply } = defineClient({
  id: 'tool-deliberation',
  base: 'dsh-deliberation',
  css,
  mounts: [
    historyPage,
    deliberationSettings,
    toolCard(DEFAULT_NAME, ToolCard, ToolLine),
    renamedToolCard,
    commandCard('deliberate', CommandCard),
    messageRow('deliberation', ReviewMessage, ({ data }) => Boolean(data?.automatic || data?.fix)),
    dock(ReviewDock),
    answerMark(ReviewMark),
  ],
})
