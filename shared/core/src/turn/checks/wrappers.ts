const TAKES_VALUE = [
  '-[CFWXefnpuvw]|--(?:filter|workspace|prefix|cwd|dir|directory|project|package|python|with|extra|group)',
  '--(?:name|env|env-file|file|user|volume|workdir|source|rcfile|require|import|loader|signal)',
].join('|')

/** Any options, in a regular expression. */
export const OPTIONS = `(?: (?:(?:${TAKES_VALUE}) [^\\s-]\\S*|-\\S*))*`

/** What only starts the command that follows it. Each entry is a regular expression. */
const WRAPPERS = [
  '\\w+=\\S*',
  `(?:sudo|time|nice|nohup|env|exec|stdbuf|xargs|xvfb-run|winpty|cross-env|dotenv|rtk(?: proxy| test| err)?)${OPTIONS}`,
  'command',
  `g?timeout${OPTIONS} \\d\\S*`,
  `(?:npx|bunx|pnpx|uvx|corepack|c8|nyc|bun x|go tool|pipx run|bundle exec)${OPTIONS}`,
  `(?:npm|pnpm|yarn|composer)${OPTIONS} (?:exec|dlx)${OPTIONS}`,
  `(?:uv|poetry|pipenv|pdm|rye|pixi|conda|mamba|micromamba|coverage)${OPTIONS} run${OPTIONS}`,
  `(?:mise (?:exec|x)|nix develop)(?: \\S+)*? (?:--|-c)`,
  `(?:docker|podman|docker-compose)(?: compose)?${OPTIONS} (?:exec|run)${OPTIONS} \\S+`,
  `python${OPTIONS} -m`,
]

const WRAPPER = new RegExp(`^(?:${WRAPPERS.join('|')}) (?=[^\\s-])`)
const INTERPRETER = new RegExp(
  `^(?:python|node|tsx|ts-node|deno run|ruby|php|perl|(?:ba|z)?sh|pwsh|powershell)${OPTIONS} (?=[^\\s-])`,
)

/** The command line without its outermost wrapper, if it has one. */
export function unwrap(line: string): string | undefined {
  return after(WRAPPER, line)
}

/** The script that an interpreter is given, with its arguments. */
export function scriptOf(line: string): string | undefined {
  return after(INTERPRETER, line)
}

/** Names the program as the tables do: `./venv/bin/python3.12 -V` is `python -V`. */
export function withPlainProgram(line: string): string {
  return line.replace(/^(?!\w+=)\S+/, (program) =>
    program
      .slice(program.lastIndexOf('/') + 1)
      .replace(/\.(?:exe|cmd|bat|phar)$|(?<=.)@[\w.^~]+$/i, '')
      .replace(/^(?:py|(?:python|pypy)[\d.]*|\$\{?PY\w*\}?)$/i, 'python'),
  )
}

function after(start: RegExp, line: string): string | undefined {
  const match = start.exec(line)
  return match ? line.slice(match[0].length) : undefined
}
