import type { Options } from 'tsup'
import { markedLexerOnly } from './scripts/build/marked-lexer.ts'
import { writeNotices } from './scripts/build/notices.ts'
import { dropUnusedChunks } from './scripts/build/unused-chunks.ts'

/** The only modules that both host lines hand to a client bundle. Requiring another breaks the whole app. */
const HOST_CLIENT_MODULES = ['react', 'react/jsx-runtime']

/** Builds a plugin's server entries and its browser client. Only the host's own packages stay external. */
export function pluginBuild(packageName: string, serverEntries = ['src/index.ts']): Options[] {
  const server: Options = {
    entry: serverEntries,
    outDir: 'lib',
    format: 'esm',
    target: 'node22',
    // The client is built into the same folder, at the same time.
    clean: ['!client.*'],
    external: [/^@deepseek-ai\//],
    // `node:sqlite` exists only with its prefix.
    removeNodeProtocol: false,
    esbuildPlugins: [dropUnusedChunks(serverEntries), writeNotices('lib/server.LICENSES.txt')],
  }
  const client: Options = {
    entry: { client: 'src/client/index.tsx' },
    tsconfig: 'src/client/tsconfig.json',
    outDir: 'lib',
    outExtension: () => ({ js: '.js' }),
    format: 'cjs',
    platform: 'browser',
    target: 'es2022',
    // After esbuild, which also minifies the style sheets, terser takes off another 4%.
    minify: 'terser',
    // The host loads one script per plugin, so a style sheet travels inside it as minified text.
    injectStyle: (css) => `export default ${css}`,
    esbuildOptions(options) {
      options.charset = 'utf8'
      options.minify = true
    },
    esbuildPlugins: [markedLexerOnly, writeNotices('lib/client.LICENSES.txt')],
    external: HOST_CLIENT_MODULES,
    banner: {
      js: `window.__ModuleLoader__.load({id:"${packageName}",factory(require){const module={exports:{}},exports=module.exports;`,
    },
    footer: { js: ';return module.exports}});' },
  }
  // The Second opinions page, which the client fetches when it is opened.
  const history: Options = {
    ...client,
    entry: { 'client.history': '../../shared/ui/src/history/main.tsx' },
    format: 'esm',
    esbuildPlugins: [],
    banner: {},
    footer: {},
  }
  return [server, client, history]
}
