import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { parseArgs } from 'node:util'
import { REPO_ROOT } from '@dsh-confer/launcher'
import { execa } from 'execa'
import { rowsOf } from './docs/rows.ts'
import { tableOf } from './docs/tables.ts'
import { fail } from './fail.ts'
import { pluginPackages } from './packages.ts'

const PAGE = 'docs/configuration.md'

async function sectionOf(packageDir: string): Promise<string> {
  const rows = await rowsOf(packageDir)
  const parts = rows.map(({ id, module, fields }, index) => {
    const heading = index === 0 ? `## ${basename(packageDir)}` : `### ${basename(module)}`
    return `${heading}\n\nRow \`${id}\`, from \`${module}\`.\n\n${tableOf(fields)}`
  })
  return parts.join('\n\n')
}

async function renderPage(): Promise<string> {
  const introduction = readFileSync(join(import.meta.dirname, 'docs/introduction.md'), 'utf8')
  const input = [introduction, ...(await Promise.all(pluginPackages().map(sectionOf)))].join('\n\n')
  const options = { input, cwd: REPO_ROOT, preferLocal: true, stripFinalNewline: false }
  return (await execa('oxfmt', [`--stdin-filepath=${PAGE}`], options)).stdout
}

async function updateDocs(): Promise<void> {
  const { values } = parseArgs({ options: { check: { type: 'boolean' } } })
  const file = join(REPO_ROOT, PAGE)
  const page = await renderPage()
  if (existsSync(file) && readFileSync(file, 'utf8') === page) return console.log(`${PAGE} is current.`)
  if (values.check) throw new Error(`${PAGE} does not match the schemas. Regenerate it with: npm run x -- docs`)
  mkdirSync(dirname(file), { recursive: true })
  writeFileSync(file, page)
  console.log(`Wrote ${PAGE}.`)
}

await updateDocs().catch(fail)
