import { hadIgnoredRemote, isRecorded } from '../../settings/recording.js'
import { retentionCutoff } from '../../settings/retention.js'
import type { Call } from '../../toolcall/call.js'
import type { Daemon } from '../state/daemon.js'

export type Admission = (call: Call & { id: string; origin?: string }) => boolean

/** A test of whether a call may be stored. It looks at each folder's settings once, so make one for each batch. */
export function admission(daemon: Daemon): Admission {
  const user = daemon.settings()
  const expired = retentionCutoff(user)
  const places = new Map<string, boolean>()
  return (call) => {
    if (Date.parse(call.timestamp) < expired || daemon.tombstones.covers(call)) return false
    const place = [call.project, call.root, call.cwd].join('\0')
    // A team member's call has no working tree here.
    const recorded =
      places.get(place) ??
      (isRecorded(daemon.settings(call.origin ? undefined : call.root), call) &&
        !hadIgnoredRemote(daemon.paths, user, call.origin ? undefined : call.cwd))
    places.set(place, recorded)
    return recorded
  }
}
