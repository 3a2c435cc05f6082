export type { ApiResult } from './api.ts'
export { defineClient } from './client.ts'
export { useApi, useLanguage } from './environment.ts'
export { FileLink } from './file-link.tsx'
export { formatDuration, formatTokens } from './format.ts'
export { useFetch, useLive, useWatch, type Live } from './hooks.ts'
export type { AnswerMarkProps, CommandCardProps, SessionProps, ToolCardProps } from './host/props.ts'
export type { MessageProps } from './host/messages.ts'
export { Icon } from './icon.tsx'
export { Mark, MessageRow, RunLine, type LineProps } from './lines.tsx'
export { Markdown } from './markdown.tsx'
export { answerMark, commandCard, dock, messageRow, toolCard } from './mounts.tsx'
export {
  Badge,
  Button,
  Card,
  Dialog,
  Disclosure,
  DockBar,
  Elapsed,
  Notice,
  SessionLink,
  Spinner,
  type Tone,
} from './primitives.tsx'
export { useHostModels, useSettings, type EditorProps } from './settings/context.tsx'
export { Fields, Setting } from './settings/form.tsx'
export { usePageText } from './settings/page-text.ts'
export { settingsPage } from './settings/page.tsx'
export { SettingRow } from './settings/row.tsx'
export { Loaded, Section } from './settings/section.tsx'
export { TextInput } from './settings/text-input.tsx'
export { withPageText } from './settings/with-page-text.tsx'
export { defineText } from './text.ts'
export { timesOf } from './host/props.ts'
export { useUnsavedNotice } from './settings/unsaved.tsx'
export { useCopy } from './use-copy.ts'
export { historyPage } from './history/mount.tsx'
export { RatingButtons } from './rating.tsx'
