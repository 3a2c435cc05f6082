import type { FeatureStatus } from '@dsh-confer/core/wire'
import { useLanguage } from '../environment.ts'
import { Badge } from '../primitives.tsx'
import { useText } from './page-text.ts'
import { Loaded, Section } from './section.tsx'

export function Status() {
  const t = useText()
  const language = useLanguage()
  return (
    <Section title={t('status')}>
      <Loaded<{ features: FeatureStatus[] }> path="status" fresh>
        {({ features }) =>
          features.map(({ name, detail, available }) => (
            <div class="cf-row">
              <div>
                {name[language]}
                <div class="cf-hint">{detail[language]}</div>
              </div>
              <Badge tone={available ? 'success' : 'warning'}>{available ? t('available') : t('off')}</Badge>
            </div>
          ))
        }
      </Loaded>
    </Section>
  )
}
