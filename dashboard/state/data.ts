import { useLayoutEffect, useState } from 'preact/hooks'
import { connection, get, isWaiting } from '../api.js'
import { createStore } from './store.js'
import { useLoading } from './visit.js'

const POLL_MS = 1500

/** The daemon's count of changes to its store. */
const revision = createStore(0)
/** How often everything was asked for anew, as after an action. */
const reloads = createStore(0)

export const reloadAll = (): void => reloads.set(reloads.get() + 1)

export interface Loadable<Data> {
  /** While another key loads, still that of the last one, so that controls stay in place and keep the focus. */
  data?: Data
  error?: Error
  loading: boolean
}

/** Loads whenever `key` changes and after each action. If `live`, also when the daemon has stored something. */
export function useData<Data>(load: () => Promise<Data>, key: string, { live = false } = {}): Loadable<Data> {
  const [result, setResult] = useState<{ key: string; data?: Data; error?: Error }>()
  const changes = revision.use()
  useLayoutEffect(() => {
    let wanted = true
    load().then(
      (data) => wanted && setResult({ key, data }),
      (error) => {
        // While the daemon is down, what was there stays.
        const isDown = connection.get() === 'down'
        if (wanted) setResult((last) => (isDown && last?.key === key ? last : { key, error }))
      },
    )
    return () => {
      wanted = false
    }
  }, [key, reloads.use(), live && changes])
  const loading = result?.key !== key
  useLoading(loading)
  return { data: result?.data, error: loading ? undefined : result?.error, loading }
}

/** Asked without the pass, since another program may have taken the port. */
async function isBack(): Promise<boolean> {
  const { status, pending } = await (await fetch('/health', { signal: AbortSignal.timeout(POLL_MS) })).json()
  return status === 'ok' && pending !== undefined
}

export async function checkForChanges(): Promise<void> {
  const wasDown = connection.get() === 'down'
  if (wasDown && !(await isBack())) return
  revision.set((await get<{ revision: number }>('/stats/revision')).revision)
  connection.set('open')
  if (wasDown) reloadAll()
}

/** Polls while the page is in view. It waits for other requests, so a slow daemon is never asked faster than it answers. */
export function followChanges(): void {
  setInterval(() => {
    const isSignedIn = connection.get() === 'open' || connection.get() === 'down'
    if (isSignedIn && !document.hidden && !isWaiting()) checkForChanges().catch(() => {})
  }, POLL_MS)
}
