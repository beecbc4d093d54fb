import { useEffect, useState } from 'preact/hooks'
import type { Session } from '../../stats/schema.js'
import { Badge } from './widgets.js'

/** An agent does not always say that it has ended, so a session counts as active this long after a call. */
const ACTIVE_MS = 5 * 60_000

export function useIsActive({ to, imported }: Session): boolean {
  const [, redraw] = useState({})
  const left = imported ? 0 : Date.parse(to) + ACTIVE_MS - Date.now()
  useEffect(() => {
    const timer = left > 0 ? setTimeout(() => redraw({}), Math.min(left, ACTIVE_MS)) : undefined
    return () => clearTimeout(timer)
  })
  return left > 0
}

export function SessionBadge({ session }: { session: Session }) {
  if (useIsActive(session)) return <Badge tone="good">Active</Badge>
  return session.imported ? <Badge>Imported</Badge> : null
}
