import { answerMark, defineClient, dock, historyPage, messageRow, settingsPage } from '@dsh-confer/ui'
import { Dock } from './dock.tsx'
import { FactsLine } from './facts.tsx'
import { Marks } from './marks.tsx'
import { SentBackMessage } from './send-back.tsx'
import css from './style.css'

export const { inject, apply } = defineClient({
  id: 'self-review',
  base: 'dsh-self-review',
  css,
  mounts: [
    historyPage,
    settingsPage({
      title: { en: 'Self-review', zh: '自检' },
      place: 1,
      intro: {
        en: 'Shows what each Turn ran and changed. One extra model call checks each final answer, and corrects only what it can show to be wrong.',
        zh: '显示每一轮运行和改动了什么，并用一次额外的模型调用检查每条最终回答，只修正能够指明的错误。',
      },
    }),
    dock(Dock),
    answerMark((answer) => (
      <>
        <FactsLine {...answer} />
        <Marks {...answer} />
      </>
    )),
    messageRow('self-review', SentBackMessage, ({ data }) => data?.about !== undefined),
  ],
})
