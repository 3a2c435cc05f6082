/** The entry of a script of its own, with its own copy of Preact. */

import type { HistoryFilter, Scorecard } from '@dsh-confer/core/wire'
import { render } from 'preact'
import { useState } from 'preact/hooks'
import { ClientContext, LanguageContext, type Client, type Language } from '../environment.ts'
import { Card } from '../primitives.tsx'
import { Loaded, Section } from '../settings/section.tsx'
import { Filters, queryOf } from './filters.tsx'
import css from './history.css'
import { PricesForm } from './prices.tsx'
import { RunList } from './run-list.tsx'
import { Problems, Scores } from './scores.tsx'
import { useText } from './text.ts'
import { YourData } from './your-data.tsx'

export interface HistoryProps {
  client: Client
  language: Language
  /** Without one, only the summary is drawn, as a card. */
  title?: string
  /** Closes the host's settings. */
  close?(): void
}

/** Without `props` it clears the element. */
export type Draw = (element: HTMLElement, props?: HistoryProps) => void

export const draw: Draw = (element, props) => render(props && <Root {...props} />, element)

function Root({ client, language, title, close }: HistoryProps) {
  async function openSession(sessionId: string) {
    const opened = await client.openSession(sessionId)
    if (opened) close?.()
    return opened
  }
  return (
    <ClientContext.Provider value={{ ...client, openSession }}>
      <LanguageContext.Provider value={language}>
        <style>{css}</style>
        <div class="cf-page">{title ? <Page title={title} /> : <Summary />}</div>
      </LanguageContext.Provider>
    </ClientContext.Provider>
  )
}

function Summary() {
  const t = useText()
  return (
    <Card title={t('summary')} summary={t('moreInSettings')}>
      <Loaded<Scorecard> path="history/scorecard">
        {(card) => (
          <>
            <Scores {...card} />
            <Problems {...card} />
          </>
        )}
      </Loaded>
    </Card>
  )
}

function Page({ title }: { title: string }) {
  const t = useText()
  const [filter, setFilter] = useState<HistoryFilter>({})
  const [deletions, setDeletions] = useState(0)
  return (
    <>
      <h2>{title}</h2>
      <p class="cf-intro">{t('intro')}</p>
      <Loaded<Scorecard> path={`history/scorecard?${queryOf({ ...filter, outcome: undefined })}`}>
        {(card, reload) => (
          <>
            <Problems {...card} />
            <Filters {...card} filter={filter} onChange={setFilter} />
            <Section title={t('scorecard')} help={t('scorecardHelp')}>
              <Scores {...card} />
              <PricesForm {...card} onSaved={reload} />
            </Section>
            <Section title={t('history')}>
              <RunList
                key={JSON.stringify([filter, card.prices, deletions])}
                filter={filter}
                currency={card.prices.currency}
                onChange={reload}
              />
            </Section>
            <YourData
              filter={filter}
              onDeleted={() => {
                setDeletions(deletions + 1)
                reload()
              }}
            />
          </>
        )}
      </Loaded>
    </>
  )
}
