import { readFile } from 'node:fs/promises'
import type { Options } from 'tsup'

/**
 * Bundles only the lexer of `marked`. Its module ends by making a default instance, and that side effect would keep
 * the parser, the HTML renderer and the hooks, none of which a card uses.
 */
export const markedLexerOnly: NonNullable<Options['esbuildPlugins']>[number] = {
  name: 'marked-lexer',
  setup(build) {
    build.onLoad({ filter: /marked\.esm\.js$/ }, async ({ path }) => {
      const source = await readFile(path, 'utf8')
      const [lexer, marked] = ['Lexer', 'Marked'].map((name) => new RegExp(`(\\w+) as ${name}\\b`).exec(source)?.[1])
      const instanceAt = source.search(new RegExp(`var \\w+=new ${marked};`))
      if (!lexer || instanceAt < 0) throw new Error(`${path} no longer ends with a default instance of Marked.`)
      return { contents: `${source.slice(0, instanceAt)}export{${lexer} as Lexer}` }
    })
  },
}
