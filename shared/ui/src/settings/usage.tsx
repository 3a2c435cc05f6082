import type { ScoreName, UsageTotals, UsageView } from '@dsh-confer/core/wire'
import { useLanguage } from '../environment.ts'
import { formatTokens } from '../format.ts'
import { Notice } from '../primitives.tsx'
import { Caps } from './caps.tsx'
import { useText } from './page-text.ts'
import { Loaded, Section } from './section.tsx'

type Days = UsageView['days']

const SCORES: ScoreName[] = [
  'answer-checked',
  'answer-corrected',
  'answer-faulted',
  'answer-unchecked',
  'finding',
  'finding-quote-found',
  'consultation',
  'ask',
  'ask-answered',
]

export function Usage() {
  const t = useText()
  const language = useLanguage()
  return (
    <Section title={t('usage')} help={t('usageHelp')}>
      <Loaded<UsageView> path="usage" fresh>
        {({ days, scores, caps, reached }) => (
          <>
            {reached.map((text) => (
              <Notice tone="warning">{text[language]}</Notice>
            ))}
            <Totals days={days} />
            <Chart days={days} />
            <dl class="cf-scores">
              {SCORES.filter((name) => scores[name]).map((name) => (
                <div>
                  <dt class="cf-hint">{t(name)}</dt>
                  <dd>{scores[name]}</dd>
                </div>
              ))}
            </dl>
            <Caps caps={caps} />
          </>
        )}
      </Loaded>
    </Section>
  )
}

function Totals({ days }: { days: Days }) {
  const t = useText()
  return (
    <table class="cf-totals">
      <thead>
        <tr>
          <td />
          <th scope="col">{t('today')}</th>
          <th scope="col">{t('month')}</th>
        </tr>
      </thead>
      <tbody>
        {(['own', 'all'] as const).map((whose) => (
          <tr>
            <th scope="row">
              <span class="cf-swatch" data-series={whose} />
              {t(whose)}
            </th>
            <Total label={t('today')} parts={days.slice(-1).map((day) => day[whose])} />
            <Total label={t('month')} parts={days.map((day) => day[whose])} />
          </tr>
        ))}
      </tbody>
    </table>
  )
}

/** `label` stands in for the column's heading where the table is stacked. */
function Total({ label, parts }: { label: string; parts: UsageTotals[] }) {
  const t = useText()
  const sum = (key: keyof UsageTotals) => parts.reduce((total, part) => total + part[key], 0)
  return (
    <td data-label={label}>
      {t('tokens', { count: formatTokens(sum('tokens')) })}
      <div class="cf-hint">{t('calls', { calls: sum('calls'), cached: formatTokens(sum('cachedTokens')) })}</div>
    </td>
  )
}

function Chart({ days }: { days: Days }) {
  const t = useText()
  const [peak] = days.toSorted((a, b) => b.all.tokens - a.all.tokens)
  if (!peak?.all.tokens) return null
  const height = ({ tokens }: UsageTotals) => (tokens ? `max(2px, ${(100 * tokens) / peak.all.tokens}%)` : '0')

  return (
    <div role="img" aria-label={t('chart', { count: formatTokens(peak.all.tokens), day: peak.day })}>
      <div class="cf-chart">
        {days.map(({ day, own, all }) => (
          <div title={t('chartDay', { day, own: formatTokens(own.tokens), all: formatTokens(all.tokens) })}>
            <span data-series="all" style={{ height: height(all) }} />
            <span data-series="own" style={{ height: height(own) }} />
          </div>
        ))}
      </div>
      <div class="cf-axis cf-hint">
        <span>{days[0]?.day}</span>
        <span>{t('today')}</span>
      </div>
    </div>
  )
}
