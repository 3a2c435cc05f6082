import { answerMark, defineClient, dock, historyPage, messageRow, settingsPage, toolCard } from '@dsh-confer/ui'
import { AskCard } from './ask-card.tsx'
import { AskLine } from './ask-line.tsx'
import { AskedByMark, AskedByStrip } from './asked-by.tsx'
import { PeerMessage } from './peer-message.tsx'
import { PrivateSessions } from './private-sessions.tsx'
import { RolesSection } from './roles-section.tsx'
import { RosterCard } from './roster-card.tsx'
import { RoutingSection } from './routing-section.tsx'
import settings from './settings.css'
import css from './style.css'

const page = settingsPage({
  title: { en: 'Swarm', zh: '蜂群' },
  place: 4,
  intro: {
    en: 'Lets a session find the one that already knows, and ask it.',
    zh: '让会话找到已经知道答案的会话，并向它提问。',
  },
  editors: { routingExclude: PrivateSessions },
  After: () => (
    <>
      <RolesSection />
      <RoutingSection />
    </>
  ),
})

export const { inject, apply } = defineClient({
  id: 'swarm',
  base: 'dsh-swarm',
  css: css + settings,
  mounts: [
    historyPage,
    page,
    toolCard('list_sessions', RosterCard),
    toolCard('ask_session', AskCard, AskLine),
    toolCard('ask_sessions', AskCard, AskLine),
    toolCard('ask_result', AskCard),
    messageRow('swarm', PeerMessage, ({ data }) => data !== undefined),
    dock(AskedByStrip),
    answerMark(AskedByMark),
  ],
})
