/**
 * The tools that change nothing. The host does not say which tools write, so any other is taken to. Those that read
 * session logs are left out: they would show a reviewer the reasoning that it must not see.
 */
const READ_ONLY_TOOLS = [
  'read',
  'grep',
  'glob',
  'read_image',
  'lsp',
  'web_search',
  'web_fetch',
  'scan_discover',
  'list_imported_sessions',
]

/** An image would fail every later call of a model that cannot see one. */
export function readOnlyTools({ seesImages }: { seesImages: boolean }): string[] {
  return READ_ONLY_TOOLS.filter((name) => seesImages || name !== 'read_image')
}
