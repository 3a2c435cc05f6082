import type { ComponentChildren } from 'preact'
import { useState } from 'preact/hooks'
import { useClient } from './environment.ts'
import { openFile } from './host/navigation.ts'
import { defineText } from './text.ts'

const useText = /* @__PURE__ */ defineText({
  en: { cannotOpen: 'This file cannot be opened.' },
  zh: { cannotOpen: '无法打开该文件。' },
})

interface FileLinkProps {
  sessionId: string
  /** Absolute. */
  path: string
  line: number
  children: ComponentChildren
}

/** Opens a file at a line, and says so if the host cannot. */
export function FileLink({ children, ...file }: FileLinkProps) {
  const t = useText()
  const { host } = useClient()
  const [failed, setFailed] = useState(false)

  async function open({ currentTarget }: { currentTarget: HTMLElement }) {
    const isOpen = await openFile(host, file).then(
      () => true,
      () => false,
    )
    setFailed(!isOpen)
    // A dialog would cover the file.
    if (isOpen) currentTarget.closest('dialog')?.close()
  }

  return (
    <>
      <button type="button" class="cf-file-link" onClick={open}>
        {children}
      </button>
      {failed && (
        <span class="cf-error" role="alert">
          {t('cannotOpen')}
        </span>
      )}
    </>
  )
}
