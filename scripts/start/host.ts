import { dshAt, type DshCommand, findDsh, type HostLine } from '@dsh-confer/launcher'
import type { HostChoice } from './options.ts'

export async function findHost(choice: HostChoice): Promise<DshCommand> {
  if (choice.kind === 'own') return dshAt(choice.bin)
  if (choice.line === '0.1') return findDsh('0.1')
  console.error('Looking for DSH 0.2. The first run downloads it with pip…')
  return findDsh('0.2').catch((error: Error) => {
    const advice = 'It needs Python 3 with pip. Without --dsh, npm start runs DSH 0.1 and needs only Node.'
    throw new Error(`${error.message}\n${advice}`, { cause: error })
  })
}

/**
 * Sessions and settings name their model, so each kind of model has its own home. So has each host line:
 * DSH 0.2 converts what it opens, and 0.1 cannot read that.
 */
export function homeName(modelKind: string, line: HostLine): string {
  return line === '0.1' ? modelKind : `${modelKind}-dsh-${line}`
}
