import { readManifest } from '@dsh-confer/testkit/host'
import { importSource, insertedRows, mountedRows } from '../packages.ts'

/** Each key under a config schema, and each choice that it takes. */
function configKeys(schema, path) {
  if (schema.type === 'const') return [`${path} = ${schema.value}`]
  const keys = Object.entries(schema.dict ?? {}).flatMap(([key, child]) => [
    `${path}.${key}`,
    ...configKeys(child, `${path}.${key}`),
  ])
  return [...keys, ...[schema.inner ?? [], schema.list ?? []].flat().flatMap((child) => configKeys(child, path))]
}

/** Each argument under a tool's JSON schema. Those of a list's items count as the list's. */
function argumentsOf(schema, parent) {
  const { properties = {}, required = [] } = schema.items ?? schema
  return Object.entries(properties).flatMap(([key, child]) => {
    const path = `${parent}.${key}`
    const choices = (child.items ?? child).enum ?? []
    return [{ path, choices, required: required.includes(key) }, ...argumentsOf(child, path)]
  })
}

/** What a package's files declare. */
export function declaredBy(packageDir) {
  return {
    exports: Object.keys(readManifest(packageDir).exports),
    groups: insertedRows(packageDir).map(({ id }) => id),
    rows: mountedRows(packageDir).map(({ id, name }) => `${id} = ${name}`),
  }
}

/** Mounts a plugin's rows on `host`, and lists what they offer there. */
export async function offeredBy(packageDir, host) {
  const packageName = readManifest(packageDir).name
  const [symbols, config] = [[], []]
  for (const { id, name } of mountedRows(packageDir)) {
    const entry = name.slice(packageName.length + 1) || 'index'
    const module = await importSource(packageDir, name)
    await host.ctx.plugin(module, {})
    symbols.push(...Object.keys(module).map((symbol) => `${entry}.${symbol}`))
    config.push(...configKeys(module.Config, id))
  }
  const tools = host.ctx.tools.schemas()
  const args = tools.flatMap(({ name, parameters }) => argumentsOf(parameters, name))
  return {
    symbols,
    config,
    commands: host.ctx.commands.list(await host.createAgent()).map(({ name }) => `/${name}`),
    tools: tools.map(({ name }) => name),
    arguments: args.flatMap(({ path, choices }) => [path, ...choices.map((choice) => `${path} = ${choice}`)]),
    required: args.filter(({ required }) => required).map(({ path }) => path),
  }
}
