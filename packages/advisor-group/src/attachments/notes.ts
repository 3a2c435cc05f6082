import { hash } from 'node:crypto'
import type { Localized } from '@dsh-confer/core/wire'
import type { Attachment } from '../wire.ts'

/** Why something was not sent. */
export const NOTES = {
  missing: { en: 'There is no such file.', zh: '没有这个文件。' },
  folder: { en: 'It is not a file. Name the files in it.', zh: '这不是文件，请指定其中的文件。' },
  outside: { en: 'It is outside the workspace.', zh: '它不在工作区内。' },
  noLines: { en: 'The file has no such lines.', zh: '文件中没有这些行。' },
  empty: { en: 'It is empty.', zh: '文件为空。' },
  binary: { en: 'It is not text.', zh: '它不是文本文件。' },
  large: { en: 'It is too large to read.', zh: '文件太大，无法读取。' },
  secret: { en: 'Files of this kind hold secrets.', zh: '这类文件含有密钥。' },
  lock: { en: 'It is a lock file.', zh: '这是锁文件。' },
  generated: { en: 'It is generated.', zh: '这是生成的文件。' },
  submodule: { en: 'It is a submodule.', zh: '这是子模块。' },
  unchanged: { en: 'Nothing has changed.', zh: '没有任何改动。' },
  noGit: {
    en: 'This is no git repository, so only edits made with the file tools are known.',
    zh: '这里不是 git 仓库，只能得知用文件工具做的修改。',
  },
} satisfies Record<string, Localized>

export function attachment(kind: Attachment['kind'], name: string, text: string): Attachment {
  return { kind, name, text, lines: text.split('\n').length, digest: hash('sha256', text, 'base64url') }
}

export function leftOut(kind: Attachment['kind'], name: string, note: Localized): Attachment {
  return { kind, name, text: '', lines: 0, note }
}
