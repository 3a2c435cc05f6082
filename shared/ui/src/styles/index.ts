import lines from './lines.css'
import markdown from './markdown.css'
import primitives from './primitives.css'
import settings from './settings.css'

/**
 * Plugins of different versions share a page, so each copy of these rules is nested under its own plugin's islands.
 * `:where` adds no specificity, which lets the plugin's own sheet override them. Keyframes cannot be nested.
 */
export function sharedStyles(id: string): string {
  return `@keyframes confer-spin{to{rotate:1turn}}:where([data-confer="${id}"]){${primitives}${lines}${markdown}${settings}}`
}
