import type { Finding, FindingKind, QuoteOrigin } from '@dsh-confer/core/wire'
import { Badge, Icon, Markdown } from '@dsh-confer/ui'
import type { ComponentChildren } from 'preact'
import type { Branch } from '../wire.ts'
import { useText } from './text.ts'

export const MOST_PRESSING_FIRST: FindingKind[] = [
  'possible_error',
  'unknown',
  'assumption',
  'suggestion',
  'conclusion',
  'observation',
]

export function Findings({ branches, ratingOf }: { branches: Branch[]; ratingOf(place: number): ComponentChildren }) {
  const t = useText()
  const all = branches.flatMap(({ label, packet }) =>
    (packet?.items ?? []).map((finding) => ({ finding, author: branches.length > 1 ? label : undefined })),
  )
  const groups = Map.groupBy(all, ({ finding }) => finding.kind)
  return (
    <>
      {MOST_PRESSING_FIRST.filter((kind) => groups.has(kind)).map((kind) => (
        <section key={kind} class="dl-kind" aria-label={t(kind)}>
          <h4>{t(kind)}</h4>
          <ul>
            {groups.get(kind)?.map((item) => (
              <Item {...item} rating={ratingOf(all.indexOf(item))} />
            ))}
          </ul>
        </section>
      ))}
      {all.some(({ finding }) => finding.evidence?.found) && <div class="cf-hint">{t('receiptHint')}</div>}
    </>
  )
}

function Item({ finding, author, rating }: { finding: Finding; author?: string; rating: ComponentChildren }) {
  const t = useText()
  const { evidence } = finding
  return (
    <li class="dl-finding">
      <Markdown text={finding.content} />
      {evidence && (
        <figure class="dl-receipt" data-tone={evidence.found ? 'success' : 'warning'}>
          <blockquote>{evidence.quote}</blockquote>
          <figcaption class="cf-hint">
            <Icon name={evidence.found ? 'check' : 'alert'} />
            {evidence.tooShort ? t('quoteTooShort') : whereFound(evidence.foundIn, t)}
          </figcaption>
        </figure>
      )}
      <div class="dl-tags">
        <Badge>{t(finding.certainty)}</Badge>
        {finding.unverified && <Badge tone="warning">{t('unverified')}</Badge>}
        <span class="cf-hint">{[author, finding.lowered && t('lowered')].filter(Boolean).join(' · ')}</span>
        {rating}
      </div>
    </li>
  )
}

function whereFound(origin: QuoteOrigin | undefined, t: ReturnType<typeof useText>): string {
  if (!origin) return t('quoteNotFound')
  if (origin.from === 'user') return t('foundInMessage')
  if (origin.from === 'tool-call') return t('foundInCall', origin)
  if (origin.from === 'own-tool-result') return t('foundInOwn', origin)
  const [turn, step] = origin.step?.split('.') ?? []
  return turn && step ? t('foundInStep', { tool: origin.tool, turn, step }) : t('foundEarlier', origin)
}
