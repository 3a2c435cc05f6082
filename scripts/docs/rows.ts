import z from '@deepseek-ai/schemastery'
import { fieldsOf } from '@dsh-confer/core/settings'
import type { Field } from '@dsh-confer/core/wire'
import { readManifest } from '@dsh-confer/launcher'
import { importSource, mountedRows } from '../packages.ts'

export interface Row {
  id: string
  module: string
  fields: Field[]
}

/** A hidden key with a label can be set in a patch, so it is documented. One without is merely tolerated. */
function documentedFields(schema: z): Field[] {
  const children = Object.entries(schema.dict ?? {})
  const shown = children.map(([key, child]) => [key, child.meta.extra ? child.hidden(false) : child])
  return fieldsOf(z.object(Object.fromEntries(shown)))
}

/** The rows that a plugin's bundle mounts, the plugin's own first. */
export async function rowsOf(packageDir: string): Promise<Row[]> {
  const packageName = readManifest(packageDir).name
  const rows: Row[] = []
  for (const { id, name } of mountedRows(packageDir)) {
    const { Config } = await importSource<{ Config: z }>(packageDir, name)
    const row = { id, module: name, fields: documentedFields(Config) }
    if (name === packageName) rows.unshift(row)
    else rows.push(row)
  }
  return rows
}
