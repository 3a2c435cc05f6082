import { readOnlyTools } from '@dsh-confer/core/calls'
import type { CapabilityProfile } from '../config.ts'

/** A profile can only narrow the read-only tools. */
export function toolsOf({ allow, deny = [] }: CapabilityProfile, seesImages: boolean): string[] {
  return readOnlyTools({ seesImages }).filter((name) => (allow?.includes(name) ?? true) && !deny.includes(name))
}

/** The tools that some profile asks for in vain. */
export function refusedTools(profiles: CapabilityProfile[]): string[] {
  const asked = new Set(profiles.flatMap(({ allow = [] }) => allow))
  return [...asked].filter((name) => !readOnlyTools({ seesImages: true }).includes(name))
}
