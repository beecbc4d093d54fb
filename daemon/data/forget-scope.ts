import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { keyOf } from '../../store/key.js'
import { paced } from '../../store/pace.js'
import { packKeys } from '../../store/packed-keys.js'
import type { Forgotten } from '../../store/records.js'
import type { Store } from '../../store/store.js'
import { Tombstones } from '../../store/tombstones.js'
import type { Decision } from '../../toolcall/decision.js'
import { Fault } from '../../toolcall/fault.js'
import { foldersHolding, realFolder } from '../../toolcall/folders.js'
import { projectOf } from '../../toolcall/project.js'
import type { Daemon } from '../state/daemon.js'

/** The calls of one project, by its id or its folder, or else all calls. Without a time, those so far. */
export interface Scope {
  project?: string
  folder?: string
  before?: string
}

/** The top folder of the project that a folder lies in, and the ids that the project has, or had without a remote. */
function projectAt(folder: string): { top: string; ids: string[] } {
  const real = realFolder(folder)
  // A folder that is gone, or mistyped, must not stand for the repository around it.
  if (!existsSync(real)) return { top: real, ids: [folder, join(real, '.git')] }
  const { id, root = real, mainTree = root, gitFolder = id } = projectOf(real)
  return { top: mainTree, ids: [...new Set([id, gitFolder])] }
}

const visitOf = ({ session_id, project }: Pick<Decision, 'session_id' | 'project'>) => `${session_id} ${project}`

/** The calls made in a folder, and the other repositories inside it. Only the journal says where a call was made. */
async function searchFolder(store: Store, cutoffs: Tombstones, top: string, before: string) {
  const keys: number[] = []
  const visits = new Set<string>()
  const otherRoots = new Set<string>()
  await paced(store.select({ type: 'observation' }), ({ data }) => {
    if (!cutoffs.covers(data)) return void otherRoots.add(data.root ?? '')
    keys.push(keyOf(data.id))
    if (data.session_id) visits.add(visitOf(data))
  })
  // A decision names no folder, and a call that was denied may have no observation that does.
  await paced(store.select({ type: 'decision' }), ({ data }) => {
    if (store.observation(data.id) || Date.parse(data.timestamp) >= Date.parse(before)) return
    if (cutoffs.covers(data) || visits.has(visitOf(data))) keys.push(keyOf(data.id))
  })
  const isNested = (root: string) =>
    foldersHolding(root, 'disk').includes(top) && !foldersHolding(root, 'repository').includes(top)
  return { keys, kept: [...otherRoots].filter(isNested) }
}

/**
 * Builds two kinds of tombstone: a cutoff, which blocks later imports, and the stored calls' keys, which outlast a
 * change of the project's id. `kept` lists the repositories inside the folder, which are left alone.
 */
export async function tombstonesFor(
  { store, tombstones }: Daemon,
  { project, folder, before: stated }: Scope,
): Promise<{ tombstones: Forgotten[]; kept: string[] }> {
  // A cutoff in the future would refuse calls that have not happened yet.
  const before = new Date(Math.min(Date.now(), stated ? Date.parse(stated) : Infinity)).toISOString()
  const { top, ids } = folder ? projectAt(folder) : { top: undefined, ids: [project] }
  const records = ids.map((id) => ({ project: id, folderKey: top ? keyOf(top) : undefined, before }))
  const cutoffs = Tombstones.of(records)
  const { keys: inFolder = [], kept = [] } = top ? await searchFolder(store, cutoffs, top, before) : {}
  const { columns } = store.catalog
  const keys = new Set([...inFolder, ...cutoffs.rowsToErase(store.catalog).map((row) => columns.id[row] ?? 0)])

  // Erasing nothing for a mistyped name would pass for success, and leave the calls on disk.
  const isKnown = (id?: string) => !id || tombstones.hasProject(id) || columns.project.includes(keyOf(id))
  if (!keys.size && !ids.some(isKnown)) {
    const remedy = 'Give its folder as ./name, or its whole id as `advisor search --json` shows it.'
    throw new Fault('not_found', `No calls are stored for the project ${top ?? project}. ${remedy}`, 404)
  }
  return { tombstones: [...packKeys([...keys]), ...records], kept }
}
