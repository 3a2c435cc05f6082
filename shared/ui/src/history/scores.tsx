import type { Score, Scorecard } from '@dsh-confer/core/wire'
import { useLanguage } from '../environment.ts'
import { formatDuration, formatTokens } from '../format.ts'
import { Notice } from '../primitives.tsx'
import { formatMoney } from './money.ts'
import { useText } from './text.ts'

const COLUMNS = ['runs', 'raisedCount', 'useful', 'wrong', 'unchecked', 'median', 'tokens', 'money'] as const

export function Problems({ problems }: Scorecard) {
  const language = useLanguage()
  return problems.map(({ plugin, name, detail }) => (
    <Notice tone="warning">
      <b>{`${plugin} · ${name[language]}`}</b>
      <br />
      {detail[language]}
    </Notice>
  ))
}

export function Scores({ byPlugin, byModel, days, prices, toolChars }: Scorecard) {
  const t = useText()
  const added = Object.entries(toolChars).filter(([, chars]) => chars > 0)
  const total = added.reduce((sum, [, chars]) => sum + chars, 0).toLocaleString('en')
  const each = added.map(([plugin, chars]) => `${plugin} ${chars.toLocaleString('en')}`).join(', ')
  return (
    <>
      {byPlugin.length === 0 && <p class="cf-intro">{t('none')}</p>}
      <Table heading={t('plugin')} scores={byPlugin} currency={prices.currency} />
      <Table heading={t('model')} scores={byModel} currency={prices.currency} />
      <Chart days={days} />
      <p class="cf-hint">{added.length > 0 ? t('toolChars', { total, each }) : t('noTools')}</p>
    </>
  )
}

function Table({ heading, scores, currency }: { heading: string; scores: Score[]; currency: string }) {
  const t = useText()
  const language = useLanguage()
  if (scores.length === 0) return null
  const cellsOf = (score: Score) => [
    ...[score.runs, score.raised, score.useful, score.wrong, score.unchecked].map((count) =>
      count.toLocaleString('en'),
    ),
    formatDuration(score.medianMs, language),
    formatTokens(score.tokens),
    formatMoney(score, currency) ?? '–',
  ]
  return (
    <table class="cf-scorecard" aria-label={heading}>
      <thead>
        <tr>
          {[heading, ...COLUMNS.map((column) => t(column))].map((label) => (
            <th scope="col">{label}</th>
          ))}
        </tr>
      </thead>
      <tbody>
        {scores.map((score) => (
          <tr key={score.name}>
            <th scope="row">{score.name}</th>
            {COLUMNS.map((column, index) => (
              <td data-label={t(column)}>{cellsOf(score)[index]}</td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  )
}

function Chart({ days }: Pick<Scorecard, 'days'>) {
  const t = useText()
  const [peak] = days.toSorted((a, b) => b.runs - a.runs)
  if (!peak?.runs) return null
  const height = (count: number) => (count ? `max(2px, ${(100 * count) / peak.runs}%)` : '0')
  return (
    <div role="img" aria-label={t('chart', peak)}>
      <div class="cf-chart">
        {days.map((day) => (
          <div title={t('chartDay', day)}>
            <span data-series="all" style={{ height: height(day.runs) }} />
            <span data-series="own" style={{ height: height(day.raised) }} />
          </div>
        ))}
      </div>
      <div class="cf-inline cf-axis cf-hint">
        <span>{days[0]?.day}</span>
        <span>
          <span class="cf-swatch" data-series="all" />
          {t('runs')} <span class="cf-swatch" data-series="own" />
          {t('raised')}
        </span>
        <span>{t('today')}</span>
      </div>
    </div>
  )
}
