import type { Paths } from '../../settings/paths.js'
import type { Settings } from '../../settings/schema.js'
import type { Store } from '../../store/store.js'

/** What a projection that keeps files of its own needs of the daemon. */
export interface Host {
  paths: Paths
  store: Store
  settings(root?: string): Settings
  guarded(name: string, work: () => unknown): void
  on(event: 'stop', listener: () => void): unknown
}
