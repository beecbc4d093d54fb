import { locate } from '../../toolcall/locate.js'
import { MACHINE, type Probes } from './learned-state.js'
import type { Lesson } from './lesson-fields.js'

/** Whether this machine shows that a lesson's cause has gone. `place` is the path that the call in hand names. */
export function isCured(
  lesson: Lesson,
  { pathExists, hasProgram, root = lesson.root }: Probes,
  place?: string,
): boolean {
  const { scope, kind, part } = lesson
  if (scope === MACHINE && kind === 'missing-program') return hasProgram?.(part.value) ?? false
  if (kind !== 'missing-path' || part.type === 'call') return false
  const path = place ?? (root && part.type === 'path' ? locate(part.value, root) : undefined)
  return path?.startsWith('/') === true && (pathExists?.(path) ?? false)
}
