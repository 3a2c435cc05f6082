import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { basename, join } from 'node:path'
import { type Document, isSeq, parseDocument, type YAMLSeq } from 'yaml'
import { publishablePackages } from '../packages.ts'

export interface ProfileRef {
  home: string
  profile: string
}

export const PROFILE_PATCH = 'cordis.patch.yml'

export function profileFile({ home, profile }: ProfileRef, name: string): string {
  return join(home, 'profiles', profile, name)
}

export function dependenciesOf(target: ProfileRef): string[] {
  const manifest = profileFile(target, 'package.json')
  if (!existsSync(manifest)) return []
  const { dependencies = {} } = JSON.parse(readFileSync(manifest, 'utf8')) as { dependencies?: object }
  return Object.keys(dependencies)
}

/** The Confer packages that the profile lists, by their folder names. */
export function confersIn(target: ProfileRef): string[] {
  const listed = dependenciesOf(target)
  return publishablePackages()
    .map((packageDir) => basename(packageDir))
    .filter((name) => listed.includes(`@dsh-confer/${name}`))
}

export type PatchDocument = Document<YAMLSeq, true> & { contents: YAMLSeq }

/** A config patch, with its comments and its `!!js` expressions kept as they are. A missing one is empty. */
export function readPatch(file: string): PatchDocument {
  const document = parseDocument(existsSync(file) ? readFileSync(file, 'utf8') : '[]') as Document
  document.contents ??= document.createNode([])
  const [error] = document.errors
  if (error || !isSeq(document.contents)) throw new Error(`${file} is not a YAML list. ${error?.message ?? ''}`)
  return document as PatchDocument
}

export function writePatch(file: string, document: PatchDocument): void {
  document.contents.flow = document.contents.items.length === 0
  writeFileSync(file, String(document), { mode: 0o600 })
}
