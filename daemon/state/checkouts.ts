import { isAbsolute } from 'node:path'
import { type Checkouts, saveCheckouts } from '../../settings/checkouts.js'
import type { TimedMove } from '../../store/moves.js'
import type { Projection } from '../../store/projection.js'
import { remember } from '../../toolcall/bounded.js'

const MAX_CHECKOUTS = 300
/** `github.com/acme/shop` or `work-alias/acme/shop`. A caller's own name, such as `shop`, is taken as given. */
const REMOTE = /^[^/]+\.[^/]+\/|^[^/]+\/[^/]+\//

interface State {
  byFolder: Checkouts
  moves: TimedMove[]
}

function note({ byFolder, moves }: State, project: string, root: string | undefined, time: number): void {
  const folder = isAbsolute(project) && project.endsWith('.git') ? project : root
  if (!folder || !(isAbsolute(project) || REMOTE.test(project))) return
  // While another clone keeps the old remote, earlier records count for both ids. They cannot tell us this folder's.
  const isSettled = ({ from, to, shared, at }: TimedMove) =>
    time <= at && (shared ? project === to || (project === from && shared === root) : project === from)
  if (!moves.some(isSettled)) remember(byFolder, folder, { ...byFolder.get(folder), [project]: time }, MAX_CHECKOUTS)
}

/** Which id each working tree was last seen with. `followRemote` holds that against the id that it has now. */
export const checkouts: Projection<State> = {
  name: 'checkouts',
  reads: ['observation', 'instruction', 'moved'],
  empty: () => ({ byFolder: new Map(), moves: [] }),
  take(state, record) {
    const at = Date.parse(record.at)
    if (record.type === 'observation' && !record.data.origin) note(state, record.data.project, record.data.root, at)
    if (record.type === 'instruction' && record.data.project) note(state, record.data.project, record.root, at)
    if (record.type !== 'moved') return
    const { from, shared } = record.data
    state.moves.push({ ...record.data, at })
    for (const [folder, ids] of state.byFolder) if (!shared || shared === folder) delete ids[from]
  },
  publish: ({ byFolder }, paths) => saveCheckouts(paths, byFolder),
  isUrgent: ({ type }) => type === 'instruction' || type === 'moved',
}
