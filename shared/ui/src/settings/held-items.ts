import type { Field } from '@dsh-confer/core/wire'
import { isValid } from './values.ts'

/**
 * A list is saved whole, so an item that cannot be saved yet is held back: the list goes out with the version of it
 * that was saved before, or without it if it is new. Items are never changed in place, so each version is a key.
 */
const earlier = new WeakMap<object, object | undefined>()
/** Valid items that are held all the same: with the server's refusal, or with none if an editor asked for it. */
export const holds = new WeakMap<object, string | undefined>()

export function isHeld(list: Field, item: object): boolean {
  return holds.has(item) || !isValid(list, [item])
}

export function noteEdit(list: Field, before: object, after: object): void {
  earlier.set(after, isHeld(list, before) ? earlier.get(before) : before)
}

export function itemsToSend(list: Field, items: object[]): object[] {
  return items.flatMap((item) => (isHeld(list, item) ? (earlier.get(item) ?? []) : item))
}

/** The list as the server saved it, with the held items back in their places. */
export function withHeldItems(list: Field, items: object[], saved: object[]): object[] {
  const rest = [...saved]
  return items.map((item) => {
    if (!isHeld(list, item)) return rest.shift() ?? item
    if (earlier.get(item)) earlier.set(item, rest.shift())
    return item
  })
}
