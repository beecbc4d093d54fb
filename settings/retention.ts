import { DAY_MS } from '../toolcall/time.js'
import type { Settings } from './schema.js'

/** The time before which calls are neither kept nor taken in. */
export const retentionCutoff = ({ retentionDays = Infinity }: Settings): number => Date.now() - retentionDays * DAY_MS
