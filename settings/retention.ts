import type { Settings } from './schema.js'

export const DAY_MS = 86_400_000

/** The time before which calls are neither kept nor taken in. */
export const retentionCutoff = ({ retentionDays = Infinity }: Settings): number => Date.now() - retentionDays * DAY_MS
