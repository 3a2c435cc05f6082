import { Mark, Notice, type AnswerMarkProps } from '@dsh-confer/ui'
import type { Facts } from '../wire.ts'
import { Rated } from './changes.tsx'
import { useWording } from './facts-text.ts'
import { SendBack, useFactsView } from './send-back.tsx'

const NO_FACTS: Facts = { results: [], checks: [], changed: [], weakened: [], hasUnseen: false }

/** One line for what the Turn ran and changed, and under it whatever the answer claims against that. */
export function FactsLine(answer: AnswerMarkProps) {
  const { t, result, files, fault, weakening } = useWording()
  const { value } = useFactsView(answer)
  if (value?.error) {
    return (
      <Mark tone="warning" label={t('unread')} title={t('unread')}>
        <Notice>{value.error}</Notice>
      </Mark>
    )
  }
  if (!value || (!value.facts && value.faults.length === 0)) return null

  const { runId = '', facts = NO_FACTS, faults } = value
  const { results, changed, weakened, hasUnseen } = facts
  const since = new Set(results.flatMap(({ changedSince }) => changedSince))
  const label = [
    ...results.map(({ check }) => result(check)),
    since.size > 0 ? t('since', { files: files(since.size) }) : changed.length > 0 && files(changed.length),
    results.length === 0 && t(hasUnseen ? 'noCheckSeen' : 'noCheck'),
  ]
  const { silenced = [], tests = [] } = Object.groupBy(weakened, ({ how }) =>
    how === 'checker-silenced' ? 'silenced' : 'tests',
  )
  const raised = [
    ...faults.map((claim) => ({ item: `claim-${claim.kind}`, note: fault(claim) })),
    ...tests.map((test, place) => ({ item: `warning-${place}`, note: weakening(test) })),
  ]
  const notes = [...raised.map(({ note }) => note), ...silenced.map(weakening)]
  const objects = raised.length > 0
  const allPassed = results.length > 0 && since.size === 0 && results.every(({ check }) => check.outcome === 'passed')
  const earlier = faults.flatMap(({ check }) =>
    check && !results.some((own) => own.check.kind === check.kind) ? check : [],
  )

  return (
    <Mark
      tone={objects ? 'warning' : allPassed ? 'success' : 'neutral'}
      icon={objects || allPassed ? undefined : 'terminal'}
      label={label
        .filter(Boolean)
        .join(' · ')
        .replace(/^./, (first) => first.toUpperCase())}
      title={t('title')}
      notes={notes}
      action={objects && <SendBack {...answer} about="claims" />}
    >
      {raised.map(({ item, note }) => (
        <Rated runId={runId} item={item}>
          <Notice tone="warning">{note}</Notice>
        </Rated>
      ))}
      {notes.slice(raised.length).map((note) => (
        <Notice tone="warning">{note}</Notice>
      ))}
      {[...earlier, ...facts.checks].map((check) => (
        <CheckRun {...check} />
      ))}
      {changed.length > 0 && (
        <section class="sr-run">
          <b>{t('changed')}</b>
          {changed.map((path) => (
            <span>
              <code>{path}</code> {since.has(path) && <span class="cf-hint">{t('changedSince')}</span>}
            </span>
          ))}
        </section>
      )}
      <span class="cf-hint">
        {t('note')} {hasUnseen && t('unseen')}
      </span>
    </Mark>
  )
}

function CheckRun(check: Facts['checks'][number]) {
  const { t, result } = useWording()
  const { command, lines, exitCode, outcome, aside } = check
  return (
    <section class="sr-run">
      <span>
        <b>{result(check)}</b>{' '}
        {exitCode !== undefined && <span class="cf-hint">{t('exitCode', { code: exitCode })}</span>}
      </span>
      <pre class="sr-text">{[`$ ${command}`, ...lines].join('\n')}</pre>
      {(aside || outcome === 'unknown') && <span class="cf-hint">{t(aside ? 'aside' : 'unknownNote')}</span>}
    </section>
  )
}
