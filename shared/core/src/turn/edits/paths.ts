import { posix } from 'node:path'
import type { Language } from '../checks/types.ts'

const EXTENSIONS: Record<Language, string> = {
  javascript: 'js jsx mjs cjs ts tsx mts cts vue svelte astro',
  python: 'py pyi pyx pxd',
  go: 'go',
  rust: 'rs',
  jvm: 'java kt scala groovy',
  dotnet: 'cs fs vb ps1 psm1',
  ruby: 'rb',
  php: 'php',
  c: 'c h cc cpp cxx hpp hh m mm',
  other: 'swift ex exs dart zig lua hs ml',
}
const LANGUAGES = new Map(
  Object.entries(EXTENSIONS).flatMap(([language, list]) =>
    list.split(' ').map((extension) => [`.${extension}`, language as Language]),
  ),
)

const DOCS =
  /\.(?:mdx?|rst|txt|adoc|mmd|png|jpe?g|gif|svg|pdf)$|(?:^|\/)(?:README|LICENSE|CHANGELOG|CHANGES|AUTHORS|NOTICE)[^/.]*$/
const LEFTOVER =
  /\.(?:log|out|tmp|bak|orig|rej|patch|diff|pyc)$|(?:^|\/)(?:node_modules|site-packages|__pycache__|dist|\.git)\//
const TEMPORARY =
  /^(?:\/private)?\/(?:tmp|var\/tmp|var\/folders|dev)\/|^\$\{?(?:TMP|TEMP|env:TEMP)|\/AppData\/Local\/Temp\//i
const SCRATCH_NAME = /(?:^|[/_.-])(?:repro|reproduce|reproduction|scratch|tmp|temp)(?:[/_.\d-]|$)/i
const TEST =
  /(?:^|\/)(?:tests?|specs?|__tests__|testing)\/|(?:^|\/)(?:test_[^/]+|tests?\.\w+)$|[._-](?:test|spec)\.\w+$|[a-z]Tests?\.\w+$/

/** Under `src`, these are names of packages like any other. */
const SIDE_FOLDER =
  /(?<=^|\/)(?<!(?:^|\/)src\/.*)(?:docs?|examples|benchmarks|scripts|\.(?:github|husky|storybook|claude(?=\/hooks)))(?=\/)/
const TOOL_SETTINGS = /(?<!(?:^|\/)src\/.*)(?:\.config|(?:^|\/)\.\w+rc)\.[cm]?[jt]s$/

/** Of a source file. */
export const languageOf = (path: string): Language | undefined => LANGUAGES.get(posix.extname(path))

export const isDocs = (path: string): boolean => DOCS.test(path) && !/(?:requirements[^/]*|CMakeLists)\.txt$/.test(path)

export const isTest = (path: string): boolean => languageOf(path) !== undefined && TEST.test(path)

/** The folder that sets a file apart from the code that the project's tests import. */
export const sideFolderOf = (path: string): string | undefined => SIDE_FOLDER.exec(path)?.[0]

/** Configuration that is written as code. */
export const isToolSettings = (path: string): boolean => TOOL_SETTINGS.test(path)

/** Whether it is no part of the project, wherever it came from. A path inside the workspace must be relative. */
export const isOutside = (path: string): boolean => TEMPORARY.test(path) || LEFTOVER.test(path)

export const hasScratchName = (path: string): boolean => SCRATCH_NAME.test(path.split('/').slice(-2).join('/'))
