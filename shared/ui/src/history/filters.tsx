import type { HistoryFilter, Scorecard } from '@dsh-confer/core/wire'
import { useText } from './text.ts'

const OUTCOMES = ['raised', 'clear', 'unchecked', 'stopped'] as const

export function queryOf(values: object): URLSearchParams {
  return new URLSearchParams(Object.entries(values).filter(([, value]) => value !== undefined))
}

interface FiltersProps extends Pick<Scorecard, 'plugins' | 'workspaces'> {
  filter: HistoryFilter
  onChange(filter: HistoryFilter): void
}

export function Filters({ plugins, workspaces, filter, onChange }: FiltersProps) {
  const t = useText()
  const menus = [
    { key: 'plugin', all: t('allPlugins'), options: plugins.map((name) => [name, name]) },
    { key: 'workspace', all: t('allWorkspaces'), options: workspaces.map((path) => [path, path]) },
    { key: 'outcome', all: t('allOutcomes'), options: OUTCOMES.map((outcome) => [outcome, t(outcome)]) },
  ] as const
  return (
    <div class="cf-inline cf-filters">
      {menus.map(({ key, all, options }) => (
        <select
          class="cf-input"
          aria-label={t(key)}
          value={filter[key] ?? ''}
          onChange={(event) => onChange({ ...filter, [key]: event.currentTarget.value || undefined })}
        >
          <option value="">{all}</option>
          {options.map(([value, label]) => (
            <option value={value}>{label}</option>
          ))}
        </select>
      ))}
    </div>
  )
}
