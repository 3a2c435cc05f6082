const PATHS = {
  check: 'M3.5 8.5l3 3 6-7',
  close: 'M4 4l8 8M12 4l-8 8',
  chevron: 'M4.5 6.5L8 10l3.5-3.5',
  up: 'M8 13V3M4 7l4-4 4 4',
  down: 'M8 3v10M4 9l4 4 4-4',
  plus: 'M8 3v10M3 8h10',
  alert: 'M8 1.8a6.2 6.2 0 100 12.4A6.2 6.2 0 008 1.8zM8 5v3.5M8 11v.01',
  message: 'M2.5 3.5h11v7.5h-6l-3 2.5v-2.5h-2z',
  terminal: 'M3 4.5L6.5 8 3 11.5M8.5 12H13',
  open: 'M5 11l6-6M6 5h5v5',
}

export type IconName = keyof typeof PATHS

/** Decoration: put the meaning in text beside it. */
export function Icon({ name }: { name: IconName }) {
  return (
    <svg class={`cf-icon cf-icon-${name}`} viewBox="0 0 16 16" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  )
}
