import { posix } from 'node:path'
import { forEachChild, parse, type Command, type Statement, type SyntaxNode } from 'unbash'

/** One program that a command line starts. */
export interface Invocation {
  words: string[]
  /** As it was typed. */
  text: string
  /** Where earlier `cd`s have led. */
  directory: string
  /** The files that its output is sent to. */
  outputs: { path: string; appends: boolean }[]
  /** Its here-document. */
  input?: string
  /** Whether the line can exit with 0 only if this did. */
  decidesExit: boolean
  /** Invocations with the same number are joined by `&&`: each runs only if the one before it passed. */
  chain: number
  /** The programs that its output is piped through. */
  filters: string[]
}

type Place = Pick<Invocation, 'decidesExit' | 'chain' | 'filters'>

const SHELL = /^(?:.*\/)?(?:(?:ba|z|da)?sh|pwsh|powershell|cmd)(?:\.exe)?$/i
const SCRIPT_FLAG = /^(?:-[a-z]*c|-command|\/c)$/i
const PASSES_EXIT_ON = /^exit(?: \$(?:\?|LASTEXITCODE))?$/i

/** The programs that a command line starts, in order. It is parsed, never run. */
export function invocationsOf(commandLine: string, { powershell = false, directory = '.' } = {}): Invocation[] {
  const found: Invocation[] = []
  const options = { errexit: false, pipefail: false }
  let source = ''
  let chains = 0

  const apart = (place: Place): Place => ({ ...place, decidesExit: false, chain: ++chains })

  function script(text: string, place: Place): void {
    const outer = source
    source = text
    list(parse(text).commands, place)
    source = outer
  }

  function list(all: readonly Statement[], place: Place): void {
    const statements = all.filter(({ pos, end }) => !PASSES_EXIT_ON.test(source.slice(pos, end)))
    for (const statement of statements) {
      const counts = !statement.background && (options.errexit || statement === statements.at(-1))
      visit(statement.command, counts ? place : apart(place))
    }
  }

  function visit(node: SyntaxNode, place: Place): void {
    if (node.type === 'Command') return command(node, place)
    if (node.type === 'CompoundList') return list(node.commands, place)
    if (node.type === 'BraceGroup') return visit(node.body, place)
    if (node.type === 'Redirected') return visit(node.command, place)
    if (node.type === 'Subshell') {
      const outer = directory
      visit(node.body, place)
      directory = outer
    } else if (node.type === 'AndOr') {
      const lastOr = node.operators.lastIndexOf('||')
      node.commands.forEach((each, index) => visit(each, lastOr >= 0 && index <= lastOr + 1 ? apart(place) : place))
    } else if (node.type === 'Pipeline') {
      const negated = node.prefixes.some(({ type }) => type === 'Negation')
      const names = node.commands.map((each) => (each.type === 'Command' ? (each.name?.value ?? '') : ''))
      node.commands.forEach((each, index) => {
        const counts = !negated && (options.pipefail || index === names.length - 1)
        visit(each, { ...(counts ? place : apart(place)), filters: [...names.slice(index + 1), ...place.filters] })
      })
    } else forEachChild(node, (child) => visit(child, apart(place)))
  }

  function command(node: Command, place: Place): void {
    const text = source.slice(node.pos, node.end)
    // A substitution runs before the command that holds it.
    if (/\$\(|`/.test(text)) forEachChild(node, (child) => visit(child, apart(place)))
    if (!node.name) return
    const words = [node.name.value, ...node.args.map((word) => (word.type === 'Word' ? word.value : word.text))]
    const [program = '', first = ''] = words

    const scriptAt = SHELL.test(program) ? words.findIndex((word) => SCRIPT_FLAG.test(word)) : -1
    if (scriptAt > 0) return script(words.slice(scriptAt + 1).join(' '), place)
    if (/^(?:cd|pushd|Set-Location)$/i.test(program)) directory = resolvePath(directory, first)
    if (program === 'set') {
      if (/^[-+]\w*e/.test(first)) options.errexit = first.startsWith('-')
      if (words.includes('pipefail')) options.pipefail = first.startsWith('-')
    }
    found.push({ ...place, ...redirectsOf(node), words, text, directory })
  }

  script(powershell ? asBash(commandLine) : commandLine, { decidesExit: true, chain: 0, filters: [] })
  return found
}

/** With forward slashes. It stays relative if both are. */
export function resolvePath(directory: string, path: string): string {
  const target = path.replaceAll('\\', '/')
  return /^(?:[/~$]|[a-z]:)/i.test(target) ? posix.normalize(target) : posix.join(directory, target)
}

function redirectsOf({ redirects }: Command): Pick<Invocation, 'outputs' | 'input'> {
  const outputs = redirects.flatMap((redirect) =>
    redirect.type === 'Redirect' && /^&?>[>|]?$/.test(redirect.operator) && redirect.target
      ? [{ path: redirect.target.value, appends: redirect.operator.endsWith('>>') }]
      : [],
  )
  return { outputs, input: redirects.find((redirect) => redirect.type === 'HereDoc')?.body.text }
}

/** As far as running programs goes, PowerShell differs from bash in little but its escapes and its call operator. */
function asBash(commandLine: string): string {
  return commandLine
    .replaceAll('\\', '/')
    .replace(/`\r?\n/g, ' ')
    .replace(/(^|[;\n]|&&|\|\|)\s*&\s+/g, '$1 ')
    .replace(/\$[\w:]+\s*=\s*(?:"[^"]*"|'[^']*'|[^\s;]+(?=\s*[;\n]))/g, 'true')
    .replace(/if\s*\(\s*\$LASTEXITCODE[^)]*\)\s*\{\s*exit[^}]*\}/gi, 'true')
    .replace(/;\s*if\s*\(\s*\$\?\s*\)\s*\{([^{}]*)\}/g, ' && $1')
}
