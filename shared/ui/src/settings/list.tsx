import type { Field } from '@dsh-confer/core/wire'
import type { ComponentChildren } from 'preact'
import { useRef, useState } from 'preact/hooks'
import { useLanguage } from '../environment.ts'
import { Icon } from '../icon.tsx'
import { Button } from '../primitives.tsx'
import { useSettings, type EditorProps } from './context.tsx'
import { holds, isHeld } from './held-items.ts'
import { useText } from './page-text.ts'
import { Reset } from './row.tsx'
import { dotted, valueAt, type Path } from './values.ts'

type ListField = Extract<Field, { kind: 'list' }>

export interface ListProps extends EditorProps<ListField> {
  /** An item's fields. */
  drawItem(path: Path): ComponentChildren
  /** Shown beside an item's name. */
  badge?(item: object): ComponentChildren
}

/** One item is open at a time. */
export function List({ field, path, drawItem, badge }: ListProps) {
  const t = useText()
  const language = useLanguage()
  const settings = useSettings()
  const root = useRef<HTMLDivElement>(null)
  const [open, setOpen] = useState<number>()
  // Removing cannot be undone, since an item's saved key goes with it.
  const [removing, setRemoving] = useState<number>()
  const items = (settings.get(path) ?? field.default ?? []) as object[]
  const name = field.label[language]
  const draft = settings.draftAt(path)
  const refusal = draft?.error
  const locked = !settings.view.writable

  /** Rows are keyed by position, so focus has to be sent after the item. */
  function change(next: object[], focused: number, opened?: number) {
    void settings.set(path, next)
    setOpen(opened)
    setRemoving(undefined)
    requestAnimationFrame(() => {
      const heads = root.current?.querySelectorAll<HTMLElement>(':scope > .cf-item > .cf-item-head > :first-child')
      const target = heads?.[focused] ?? root.current?.querySelector<HTMLElement>(':scope > .cf-button')
      target?.focus()
    })
  }

  function retry() {
    for (const item of items) if (holds.get(item)) holds.delete(item)
    void settings.set(path, items)
  }

  function move(from: number, to: number) {
    change(items.with(from, items[to]!).with(to, items[from]!), to, open === from ? to : undefined)
  }

  return (
    <div ref={root} class="cf-list" role="group" aria-label={name} data-setting={dotted(path)}>
      <div>
        <div class="cf-inline">
          <span>{name}</span>
          <Reset field={field} path={path} />
        </div>
        <div class="cf-hint">{field.help?.[language]}</div>
      </div>
      {items.map((item, index) => {
        const title = { name: titleOf(field, item) ?? t('item', { number: index + 1 }) }
        const model = valueAt(item, ['model'])
        return (
          <div key={index} class="cf-item" data-invalid={isHeld(field, item) || undefined}>
            <div class="cf-item-head cf-inline">
              <button
                type="button"
                class="cf-disclosure-head cf-grow"
                aria-expanded={open === index}
                onClick={() => setOpen(open === index ? undefined : index)}
              >
                <Icon name="chevron" />
                {title.name}
              </button>
              {typeof model === 'string' && model !== title.name && <span class="cf-hint">{model}</span>}
              {badge?.(item)}
              <fieldset role="none" disabled={locked}>
                <Button
                  variant="ghost"
                  icon="up"
                  label={t('moveUp', title)}
                  disabled={index === 0}
                  onClick={() => move(index, index - 1)}
                />
                <Button
                  variant="ghost"
                  icon="down"
                  label={t('moveDown', title)}
                  disabled={index === items.length - 1}
                  onClick={() => move(index, index + 1)}
                />
                <Button variant="ghost" icon="close" label={t('remove', title)} onClick={() => setRemoving(index)} />
              </fieldset>
            </div>
            {removing === index && (
              <div class="cf-item-confirm cf-inline" role="alert">
                <span class="cf-error">{t('confirmRemove', title)}</span>
                <Button onClick={() => setRemoving(undefined)}>{t('keep')}</Button>
                <Button onClick={() => change(items.toSpliced(index, 1), index)}>{t('removeNow')}</Button>
              </div>
            )}
            {open === index && <div class="cf-item-body">{drawItem([...path, index])}</div>}
          </div>
        )
      })}
      {draft?.status === 'invalid' && <div class="cf-error">{t('incomplete')}</div>}
      {refusal && (
        <div class="cf-inline cf-error" role="alert">
          {t('notSaved', { error: refusal })}
          <Button onClick={retry}>{t('retry')}</Button>
        </div>
      )}
      <Button
        icon="plus"
        disabled={locked}
        label={t('addTo', { name })}
        onClick={() => change([...items, {}], items.length, items.length)}
      >
        {t('add')}
      </Button>
    </div>
  )
}

/** An item goes by its name, or else by its first plain text. */
function titleOf(list: ListField, item: unknown): string | undefined {
  const textKeys = list.fields.filter((field) => field.kind === 'string' && !field.role).map((field) => field.key)
  return ['name', ...textKeys]
    .map((key) => valueAt(item, [key]))
    .find((value): value is string => typeof value === 'string' && value !== '')
}
