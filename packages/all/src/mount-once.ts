import type { Context, Fiber } from '@deepseek-ai/cordis'

interface Row {
  id: string
  config?: unknown
}

/** The parts of the host loader's entries and groups that both host lines have. */
interface Entry {
  options: Row
  parent: Group
  fiber?: Fiber
  subgroup?: Group
}

interface Group {
  tree: { ctx: { baseUrl: string }; store: Record<string, Entry | undefined> }
  update(rows: Row[]): Promise<void>
}

const entryOf = (fiber: Fiber) => (fiber as { entry?: Entry }).entry

export function ownEntry(ctx: Context): Entry {
  const entry = entryOf(ctx.fiber)
  if (!entry) throw new Error('@dsh-confer/all must be mounted as a row of a DSH profile.')
  return entry
}

/** For each plugin that two bundles mount, the id of the earlier group. Patches reach only the later one's rows. */
export function supersededGroups(ids: string[], plugins: string[]): string[] {
  return plugins.flatMap((plugin) =>
    ids.filter((id) => id === `${plugin}-single` || id === `${plugin}-all`).slice(0, -1),
  )
}

/**
 * Keeps superseded groups empty. The bundles' patches cannot do it: the host warns of a patch for a group that is
 * not installed.
 */
export async function mountOnce(ctx: Context, plugins: string[]): Promise<void> {
  const { store } = ownEntry(ctx).parent.tree
  const superseded = () => supersededGroups(Object.keys(store), plugins)

  ctx.on(
    'internal/config',
    function (_config, next) {
      const entry = entryOf(this)
      return entry && superseded().includes(entry.options.id) ? [] : next()
    },
    { global: true },
  )

  for (const id of superseded()) {
    const group = store[id]
    await group?.fiber?.await()
    await group?.subgroup?.update([])
  }

  // DSH 0.2 composes the profile again to check a saved setting, and refuses it if it finds the row twice.
  const { overlays } = (ctx.get('profileContext') ?? {}) as { overlays?: Row[] }
  if (!overlays) return
  for (const id of superseded()) {
    const emptied = { id, config: [] }
    ctx.effect(() => {
      overlays.push(emptied)
      return () => overlays.splice(overlays.indexOf(emptied), 1)
    })
  }
}
