import { isRecorded } from '../settings/recording.js'
import type { Call } from '../toolcall/call.js'
import type { Daemon } from './daemon.js'

export type Admission = (call: Call & { id: string }) => boolean

/** A test of whether a call may be stored. It looks at each folder's settings once, so make one for each batch. */
export function admission(daemon: Daemon): Admission {
  const places = new Map<string, boolean>()
  return (call) => {
    if (daemon.tombstones.covers(call)) return false
    const place = [call.project, call.root, call.cwd].join('\0')
    const recorded = places.get(place) ?? isRecorded(daemon.settings(call.root), call)
    places.set(place, recorded)
    return recorded
  }
}
