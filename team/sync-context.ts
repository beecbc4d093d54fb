import type { Connection } from '@lancedb/lancedb'
import type { Location } from './location.js'
import type { SyncState } from './state.js'

/** What the push and the pull of one sync share. */
export interface SyncContext {
  location: Location
  store: Connection
  daemon: { post<Answer>(path: string, body?: unknown): Promise<Answer> }
  projects: string[]
  /** Missing for a member who only pulls. */
  ownTable?: string
  isOwn(table: string): boolean
  state: SyncState
  save(change: Partial<SyncState>): void
  /** Notes a failure that costs only a part of the sync. */
  reportProblem(what: string, error: unknown): void
}
