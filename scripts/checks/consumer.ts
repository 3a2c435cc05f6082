import { mkdirSync, realpathSync, symlinkSync, writeFileSync } from 'node:fs'
import { dirname, join, posix, relative } from 'node:path'
import { REPO_ROOT } from '@dsh-confer/launcher'
import ts from 'typescript'
import type { Manifest } from './manifest.ts'

/** Mounts the entry as a host would. The expected error shows that its config has not decayed to `any`. */
function consumerOf(entry: string): string {
  return `
    import type { Context } from '@deepseek-ai/cordis'
    import * as plugin from '${entry}'

    declare const ctx: Context
    const config = plugin.Config()
    ctx.plugin(plugin, config)
    // @ts-expect-error
    config.noSuchKey
  `
}

function linkFromCheckout(project: string, name: string): void {
  const link = join(project, 'node_modules', name)
  mkdirSync(dirname(link), { recursive: true })
  symlinkSync(realpathSync(join(REPO_ROOT, 'node_modules', name)), link, 'junction')
}

/** Type-checks a user of every typed entry, in a project that has only the unpacked tarballs and their peers. */
export function typeProblems(project: string, manifests: Manifest[]): string[] {
  const peers = new Set(manifests.flatMap(({ peerDependencies = {} }) => Object.keys(peerDependencies)))
  for (const name of [...peers, '@types/node']) linkFromCheckout(project, name)

  const entries = manifests.flatMap(({ name, exports }) =>
    Object.entries(exports).flatMap(([path, target]) => (typeof target === 'string' ? [] : posix.join(name, path))),
  )
  const consumers = entries.map((entry) => {
    const file = join(project, `uses-${entry.replaceAll(/\W+/g, '-')}.mts`)
    writeFileSync(file, consumerOf(entry))
    return file
  })
  const program = ts.createProgram(consumers, {
    strict: true,
    module: ts.ModuleKind.NodeNext,
    target: ts.ScriptTarget.ES2024,
    typeRoots: [join(project, 'node_modules/@types')],
    types: ['node'],
  })
  // The peers' own declarations lie in the checkout, behind the links, and are not ours to judge.
  const ours = program.getSourceFiles().filter(({ fileName }) => !relative(project, fileName).startsWith('..'))
  return ours.flatMap((file) =>
    program
      .getSemanticDiagnostics(file)
      .map(
        ({ messageText }) =>
          `${relative(project, file.fileName)}: ${ts.flattenDiagnosticMessageText(messageText, '\n')}`,
      ),
  )
}
