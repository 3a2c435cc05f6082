import type { ComponentChildren } from 'preact'
import { useState } from 'preact/hooks'
import { Icon, type IconName } from './icon.tsx'
import { Dialog, Spinner, type Tone } from './primitives.tsx'

export interface LineProps {
  label: ComponentChildren
  /** Colours the icon. `busy` is a spinner. */
  tone?: Tone | 'busy'
  /** In place of the tone's own. */
  icon?: IconName
  /** What needs the user, such as a finding or the cause of a failure. Each shows without a click, cut to fit. */
  notes?: ComponentChildren[]
  /** A button beside the label. */
  action?: ComponentChildren
  /** What the line opens. It is not mounted until then. */
  children?: ComponentChildren
}

const ICONS: Record<Tone, IconName> = {
  neutral: 'message',
  success: 'check',
  info: 'alert',
  warning: 'alert',
  error: 'alert',
}

function Line({
  label,
  tone = 'neutral',
  icon,
  notes = [],
  action,
  children,
  expanded,
  onPress,
}: LineProps & { expanded?: boolean; onPress(): void }) {
  const opensDialog = expanded === undefined
  return (
    <div class="cf-line" data-tone={tone}>
      <div class="cf-inline">
        <button
          type="button"
          class="cf-line-head"
          aria-expanded={expanded}
          aria-haspopup={opensDialog ? 'dialog' : undefined}
          onClick={onPress}
        >
          {tone === 'busy' ? <Spinner /> : <Icon name={icon ?? ICONS[tone]} />}
          <span>
            {label}
            {!opensDialog && <Icon name="chevron" />}
          </span>
        </button>
        {!expanded && action}
      </div>
      {!expanded && notes.map((note) => note && <div class="cf-line-note">{note}</div>)}
      {children}
    </div>
  )
}

/** One quiet line that opens a run's card below it. It follows `open` until the user has chosen. */
export function RunLine({ open = false, children, ...line }: LineProps & { open?: boolean }) {
  const [chosen, choose] = useState<boolean>()
  const expanded = chosen ?? open
  return (
    <Line {...line} expanded={expanded} onPress={() => choose(!expanded)}>
      {expanded && children}
    </Line>
  )
}

/** The same for a run that has no card. It opens a dialog with this title. */
export function Mark({ title, children, ...line }: LineProps & { title: string }) {
  const [open, setOpen] = useState(false)
  return (
    <Line {...line} onPress={() => setOpen(true)}>
      {open && (
        <Dialog title={title} onClose={() => setOpen(false)}>
          {children}
        </Dialog>
      )}
    </Line>
  )
}

interface MessageRowProps {
  /** Who it is from, and how it begins. A message that gathers several answers has one for each. */
  senders: { from: string; line?: string }[]
  text: string
}

/** A message that the user did not write. It opens the text as the model got it. */
export function MessageRow({ senders, text }: MessageRowProps) {
  const [open, setOpen] = useState(false)
  return (
    <div class="cf-message">
      <button type="button" class="cf-line-head" aria-expanded={open} onClick={() => setOpen(!open)}>
        <Icon name="message" />
        <span class="cf-stack">
          {senders.map(({ from, line }) => (
            <span>
              {from} <span class="cf-line-note">{line}</span>
            </span>
          ))}
        </span>
        <Icon name="chevron" />
      </button>
      {open && <pre tabIndex={0}>{text}</pre>}
    </div>
  )
}
