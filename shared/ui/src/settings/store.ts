import type { SettingsChange, SettingsView } from '@dsh-confer/core/wire'
import type { Api, ApiResult } from '../api.ts'
import { isSame, remainderOf, valueToSend, type Draft } from './drafts.ts'
import { holds, noteEdit } from './held-items.ts'
import { dotted, fieldAt, hasDefault, isEmpty, isValid, isWithin } from './values.ts'
import { valueAt, withValue, writtenPath, type Path } from './values.ts'

export interface Settings {
  view: SettingsView
  drafts: Draft[]
  /** The value on screen: the saved one, or what the user has put in its place. */
  get(path: Path): unknown
  /**
   * Saves a value once it is valid, and resolves to whether it was saved. `undefined` resets it. Inside a list, `hold`
   * only shows it: it is saved with the next edit of the same item.
   */
  set(path: Path, value: unknown, options?: { hold?: boolean }): Promise<boolean>
  /** Leaves a field without a value, even text that a patch file sets. A field with a default goes back to it. */
  unset(path: Path): Promise<void>
  /** The unsaved change at exactly this path. */
  draftAt(path: Path): Draft | undefined
  /** Why the server refused the last change to this field. */
  errorAt(path: Path): string | undefined
  /** Drops the unsaved changes at and under a path. */
  discard(path: Path): void
  /** Reads the view again, after a route of the plugin's own has changed settings. It waits for saves in flight. */
  reload(): Promise<void>
}

/** Where the values are kept. */
export interface SettingsSource {
  read(): Promise<ApiResult<SettingsView>>
  write(change: SettingsChange): Promise<ApiResult<SettingsView>>
}

const REFUSED = 400
const CONFLICT = 409
const MAX_CONFLICTS = 3

export function pluginSettings(api: Api): SettingsSource {
  return { read: () => api.get('settings'), write: (change) => api.post('settings', change) }
}

/** Requests go out one at a time, each with the revision that the one before it returned. */
export function createSettingsStore(
  source: SettingsSource,
  { view, drafts }: Pick<Settings, 'view' | 'drafts'>,
  onChange: () => void,
): () => Settings {
  let queue: Promise<unknown> = Promise.resolve()

  function enqueue<T>(work: () => Promise<T>): Promise<T> {
    const done = queue.then(work).finally(onChange)
    queue = done
    return done
  }

  function get(path: Path): unknown {
    const shown = drafts.reduce<unknown>((config, draft) => withValue(config, draft.path, draft.value), view.config)
    return valueAt(shown, path)
  }

  function discard(path: Path) {
    drafts = drafts.filter((draft) => !isWithin(draft.path, path))
    onChange()
  }

  async function set(origin: Path, changed: unknown, { hold = false } = {}): Promise<boolean> {
    const path = writtenPath(origin)
    const value = withValue(get(path), origin.slice(path.length), changed)
    const field = fieldAt(view.fields, path)
    const valid = value === undefined || !field || field.kind === 'list' || isValid(field, value)
    const draft: Draft = { path, value, origin, status: valid ? 'saving' : 'invalid' }
    const item = editedItem(draft)
    if (field && item) noteEdit(field, get(origin.slice(0, path.length + 1)) as object, item)
    if (hold && item) holds.set(item, undefined)
    discard(path)
    drafts.push(draft)
    return valid && enqueue(() => save(draft))
  }

  async function unset(path: Path) {
    const field = fieldAt(view.fields, path)
    if (!(await set(path, undefined)) || !field || hasDefault(field)) return
    const value = valueAt(view.config, path)
    const editedSince = drafts.some((draft) => isWithin(path, draft.path))
    // A route's other keys may have defaults.
    const remains = field.kind === 'group' ? valueAt(value, ['provider']) : value
    if (editedSince || isEmpty(remains)) return
    if (field.kind === 'string') await set(path, '')
    else drafts.push({ path: writtenPath(path), value, origin: path, status: 'inherited' })
    onChange()
  }

  async function save(draft: Draft, conflicts = 0): Promise<boolean> {
    const { path } = draft
    const value = valueToSend(view, draft)
    const before = valueAt(view.config, path)
    const onlyHeldItems = Array.isArray(value) && !isSame(value, draft.value) && isSame(value, before ?? [])
    const result = onlyHeldItems ? undefined : await source.write({ path, value, expectedRevision: view.revision })
    if (result?.ok !== false) {
      view = result?.value ?? view
      drafts = drafts.flatMap((other) => (other === draft ? (remainderOf(view, draft) ?? []) : other))
      return !onlyHeldItems
    }
    if (result.status === CONFLICT && conflicts < MAX_CONFLICTS) {
      await read()
      // Writing a list whole would undo what was changed in it elsewhere, so that takes a second try by the user.
      if (!Array.isArray(value) || isSame(valueAt(view.config, path), before)) return save(draft, conflicts + 1)
    }
    const item = editedItem(draft)
    if (item && result.status === REFUSED) holds.set(item, result.error)
    draft.status = 'refused'
    draft.error = result.error
    return false
  }

  async function read() {
    const result = await source.read()
    if (result.ok) view = result.value
  }

  return () => ({
    view,
    drafts,
    get,
    set,
    unset,
    discard,
    draftAt: (path) => drafts.find((draft) => dotted(draft.path) === dotted(path)),
    errorAt: (path) => drafts.find((draft) => dotted(draft.origin) === dotted(path))?.error,
    reload: () => enqueue(read),
  })
}

function editedItem({ path, value, origin }: Draft): object | undefined {
  const index = origin[path.length]
  return index === undefined ? undefined : (valueAt(value, [index]) as object)
}
