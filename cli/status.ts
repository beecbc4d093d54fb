import { existsSync } from 'node:fs'
import { clientOf, ping } from '../client/connect.js'
import { isStarting, startFailure } from '../client/spawn.js'
import { waitUntil } from '../client/transport.js'
import { pendingIn } from '../indexer/lane.js'
import { loadLanes } from '../indexer/lane-file.js'
import { ownVersion } from '../settings/package.js'
import type { Paths } from '../settings/paths.js'
import { Store } from '../store/store.js'
import type { Status } from '../toolcall/status.js'

const START_WAIT_MS = 5000

async function countsOnDisk(paths: Paths): Promise<Pick<Status, 'observations' | 'pending'>> {
  if (!existsSync(paths.journal)) return { observations: 0, pending: 0 }
  const store = await Store.open(paths, 'read')
  const { keywords, vectors } = loadLanes(paths.tables, store.journal)
  const lanes = process.env.ADVISOR_EMBEDDINGS === 'off' ? [keywords] : [keywords, vectors]
  const pending = Math.max(...lanes.map((lane) => pendingIn(store, lane)))
  store.journal.close()
  return { observations: store.catalog.observations, pending }
}

/** From the daemon if one runs, and else from the disk. It starts none. */
export async function readStatus(paths: Paths): Promise<Status> {
  await waitUntil(() => !isStarting(paths), START_WAIT_MS)
  if (await ping(paths)) return clientOf(paths).get<Status>('/status')
  const version = ownVersion()
  const problems = [startFailure(paths)].filter((problem) => problem !== undefined)
  return { running: false, pid: null, port: null, version, home: paths.home, ...(await countsOnDisk(paths)), problems }
}
