import { Badge, Disclosure, Loaded, Notice, Section, Setting } from '@dsh-confer/ui'
import { useFetch, useLanguage, useSettings, type EditorProps } from '@dsh-confer/ui'
import type { DailyGuard, ShadowView } from '../../wire.ts'
import { useText } from './text.ts'

const SAMPLES_SHOWN = 30

export function ToolScopeEditor({ field, path }: EditorProps) {
  const t = useText()
  return (
    <>
      <Setting field={field} path={path} />
      {useSettings().get(path) === 'all' && (
        <div class="ag-row-note">
          <Notice tone="warning">{t('allTools')}</Notice>
        </div>
      )}
    </>
  )
}

export function QuotaEditor({ field, path }: EditorProps) {
  const t = useText()
  // The revision is in the path so that each saved change reads the figures again.
  const { revision } = useSettings().view
  const { result } = useFetch<{ dailyGuard: DailyGuard }>(`config?revision=${revision}`, { fresh: true })
  const guard = result?.ok ? result.value.dailyGuard : undefined
  return (
    <>
      <Setting field={field} path={path} />
      <div class="ag-row-note cf-inline">
        {guard?.enabled && <Badge tone={guard.remaining > 0 ? 'info' : 'warning'}>{t('left', guard)}</Badge>}
        {guard && <Badge>{t('used', guard)}</Badge>}
      </div>
    </>
  )
}

export function Samples() {
  const t = useText()
  const language = useLanguage()
  return (
    <Section title={t('samples')} help={t('samplesHelp')}>
      <Loaded<ShadowView> path="shadow">
        {(shadow) => (
          <div class="ag-below">
            {shadow.total === 0 ? (
              <span class="cf-hint">{t('noSamples')}</span>
            ) : (
              <Disclosure summary={t('tally', shadow)}>
                {shadow.samples.slice(0, SAMPLES_SHOWN).map(({ question, why, escalated }) => (
                  <div class="ag-sample cf-inline">
                    <span class="cf-grow">{question}</span>
                    <Badge tone={escalated ? 'success' : 'neutral'}>{why[language]}</Badge>
                  </div>
                ))}
              </Disclosure>
            )}
          </div>
        )}
      </Loaded>
    </Section>
  )
}
