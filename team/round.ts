import type { Connection } from '@lancedb/lancedb'
import type { Location } from './location.js'
import type { SyncState } from './state.js'

/** What the two halves of one sync work with. */
export interface Round {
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
  complain(what: string, error: unknown): void
}
