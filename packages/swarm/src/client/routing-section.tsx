import { Button, Disclosure, Loaded, Section, Spinner, useApi, useLanguage, type ApiResult } from '@dsh-confer/ui'
import { useState } from 'preact/hooks'
import type { IndexStatus } from '../routing/types.ts'
import type { Decision } from '../wire.ts'
import { formatTime } from './session-list.tsx'
import { useSettingsText } from './settings-text.ts'

type Rebuilt = ApiResult<{ index: IndexStatus }>

export function RoutingSection() {
  const t = useSettingsText()
  const api = useApi()
  const [rebuild, setRebuild] = useState<Rebuilt | 'running'>()

  async function start() {
    setRebuild('running')
    setRebuild(await api.post('index/rebuild', {}))
  }

  return (
    <Section title={t('routing')} help={t('routingHelp')}>
      <div class="sw-section cf-stack">
        <div class="cf-inline">
          <Button onClick={start} disabled={rebuild === 'running'}>
            {t('rebuild')}
          </Button>
          <span role="status">{rebuild === 'running' ? <Spinner /> : rebuild && <Outcome result={rebuild} />}</span>
        </div>
        <Disclosure summary={t('decisions')}>
          <Loaded<{ decisions: Decision[] }> path="decisions">{(log) => <Decisions {...log} />}</Loaded>
        </Disclosure>
      </div>
    </Section>
  )
}

function Outcome({ result }: { result: Rebuilt }) {
  const t = useSettingsText()
  if (!result.ok) return <span class="cf-error">{result.error}</span>
  const { index } = result.value
  if (index.state === 'failed') return <span class="cf-error">{index.cause}</span>
  return index.state === 'ready' ? <span class="cf-hint">{t('rebuilt', { count: index.sessions })}</span> : null
}

function Decisions({ decisions }: { decisions: Decision[] }) {
  const t = useSettingsText()
  const language = useLanguage()
  if (decisions.length === 0) return <div class="cf-hint">{t('noDecisions')}</div>
  return (
    <dl class="sw-decisions">
      {decisions.map(({ at, kind, engine, pick, pickName = pick, confidence, fallback, fallbackZh }) => (
        <div class="cf-inline">
          <dt class="cf-hint">{formatTime(at, language)}</dt>
          <dd class="cf-grow">
            {[
              t(kind),
              t(engine),
              pickName ?? t('none'),
              confidence?.toFixed(2),
              (language === 'zh' && fallbackZh) || fallback,
            ]
              .filter(Boolean)
              .join(' · ')}
          </dd>
        </div>
      ))}
    </dl>
  )
}
