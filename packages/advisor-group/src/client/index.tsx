import {
  commandCard,
  defineClient,
  historyPage,
  messageRow,
  settingsPage,
  toolCard,
  withPageText,
} from '@dsh-confer/ui'
import chat from './card/chat.css'
import { ConsultationCard } from './card/entry.tsx'
import { ConsultationLine, GroupMessage } from './card/line.tsx'
import screen from './card/screen.css'
import { RefreshCardsOnClose } from './look.ts'
import { AdvisorEditor } from './settings/advisor-editor.tsx'
import { AdvisorsEditor } from './settings/advisors-list.tsx'
import { QuotaEditor, Samples, ToolScopeEditor } from './settings/extras.tsx'
import { History } from './settings/history.tsx'
import settings from './settings/settings.css'

const Card = withPageText(ConsultationCard)
const Line = withPageText(ConsultationLine)

export const { inject, apply } = defineClient({
  id: 'dsh-advisor-group',
  base: 'advisor-group',
  css: screen + chat + settings,
  mounts: [
    historyPage,
    toolCard('ask_advisors', Card, Line),
    commandCard('advisors', Card, Line),
    messageRow('advisor-group', withPageText(GroupMessage), ({ data }) => data !== undefined),
    settingsPage({
      title: { en: 'Advisor group', zh: '顾问群' },
      place: 3,
      intro: {
        en: 'Other models discuss a hard question and advise your agent. Write @advisors in a message, or use /advisors.',
        zh: '让其他模型讨论难题，为智能体提供建议。在消息中写 @顾问群，或使用 /advisors。',
      },
      editors: {
        advisors: AdvisorsEditor,
        'advisors.*': AdvisorEditor,
        'advisors.*.tools': ToolScopeEditor,
        'discussion.advisorTools': ToolScopeEditor,
        'quota.maxPerDay': QuotaEditor,
      },
      Before: RefreshCardsOnClose,
      After: () => (
        <>
          <History />
          <Samples />
        </>
      ),
    }),
  ],
})
