/**
 * What a reader would find wrong with the layout of an element's content. It runs in the browser, through
 * `locator.evaluate`, so it may use nothing outside itself.
 */
export function layoutFaults(root) {
  const LEAST_TARGET = 24
  const LEAST_FIELD = 96
  const LEAST_LINE_EM = 3
  const faults = []
  const column = root.getBoundingClientRect()
  const report = (fault, node) =>
    faults.push(`${fault}: ${(node.ariaLabel || node.id || node.textContent || node.className).slice(0, 60)}`)
  const sticksOut = (box, of) => box.left < of.left - 1 || box.right > of.right + 1

  for (const element of root.querySelectorAll('*')) {
    // A spinner's box grows as it turns.
    if (!element.checkVisibility() || element.matches('.cf-spinner')) continue
    const box = element.getBoundingClientRect()
    if (sticksOut(box, column)) report('overflows', element)
    if (!element.matches('button, input, select, textarea')) continue
    const isField = !element.matches('button, [type=checkbox]')
    if (box.width < (isField ? LEAST_FIELD : LEAST_TARGET)) report(`${box.width} px wide`, element)
  }

  const texts = document.createTreeWalker(root, NodeFilter.SHOW_TEXT)
  while (texts.nextNode()) {
    const text = texts.currentNode
    const range = new Range()
    range.selectNode(text)
    const lines = [...range.getClientRects()].filter(({ width }) => width > 0)
    const holder = text.parentElement
    const em = Number.parseFloat(getComputedStyle(holder).fontSize)
    if (lines.some((line) => sticksOut(line, holder.getBoundingClientRect()))) report('cut off', text)
    if (lines.length > 2 && lines.every(({ width }) => width < LEAST_LINE_EM * em)) report('squeezed', text)
  }
  return faults
}
