import { resolve } from 'node:path'
import { readSettings, writeSettings } from '../agents/settings/file.js'
import { append, remove, treeOf } from '../agents/settings/json-edit.js'
import type { Paths } from '../settings/paths.js'
import { isBucket, type TeamSettings, teamSettings } from '../settings/team.js'
import { locationOf } from '../team/location.js'
import { projectsOf, teamOf } from '../team/membership.js'
import { Fault } from '../toolcall/fault.js'
import { describeIssues } from '../toolcall/issues.js'
import { normaliseRemote, projectOf } from '../toolcall/project.js'

export interface JoinOptions {
  as?: string
  every?: number
  region?: string
  endpoint?: string
  profile?: string
  ambientCredentials?: boolean
}

/** LanceDB is loaded only by the commands that reach the store. */
export function loadSync() {
  // Its own log goes to stderr, and repeats what servers answer, keys included.
  process.env.LANCEDB_LOG = 'off'
  return import('../team/sync.js').catch(() => {
    throw new Fault('no_lancedb', 'Team sync needs LanceDB, which does not load here. Run `advisor doctor`.')
  })
}

/** Replaces the `team` block of the user's settings, and nothing else in that file. */
function saveTeam(paths: Paths, team: TeamSettings): void {
  const stated = readSettings(paths.config)
  const text = stated?.trim() ? stated : '{}\n'
  const hasTeam = treeOf(text).children?.some(({ children }) => children?.[0]?.value === 'team')
  const block = { ...team, ambientCredentials: team.ambientCredentials || undefined }
  writeSettings(paths.config, append(hasTeam ? remove(text, ['team']) : text, [], block, 'team'))
}

function remoteHere(): string {
  const { remote } = projectOf(process.cwd())
  if (remote) return remote
  throw new Fault('no_remote', 'Members are matched by the git remote. Run this in a repository that has one.')
}

function teamAfterJoining(before: TeamSettings, project: string, stated: string | undefined, options: JoinOptions) {
  const store = stated === undefined ? before.store : stated.includes('://') ? stated : resolve(stated)
  if (!store) throw new Fault('no_store', 'Name the store: s3://bucket/prefix, or a shared folder.')
  if (before.store && before.store !== store && before.projects.length) {
    throw new Fault('other_store', `You sync with ${before.store}. Run \`advisor sync leave\` for its projects first.`)
  }
  const kept = before.store === store ? before : { member: before.member }
  const given = {
    member: options.as?.toLowerCase(),
    syncMinutes: options.every,
    region: options.region,
    endpoint: options.endpoint,
    profile: options.profile,
    ambientCredentials: options.ambientCredentials,
  }
  const { data, error } = teamSettings.safeParse({
    ...kept,
    ...Object.fromEntries(Object.entries(given).filter(([, value]) => value !== undefined)),
    store,
    projects: [...new Set([...projectsOf(before), project])],
  })
  if (error) throw new Fault('invalid_team', `${describeIssues(error)}.`)
  return data
}

/** Opts this project in, once the store has answered and taken a write. Shares nothing yet. */
export async function join(paths: Paths, store: string | undefined, options: JoinOptions) {
  const project = remoteHere()
  const team = teamAfterJoining(teamOf(paths), project, store, options)
  const location = await locationOf(team)
  if (team.syncMinutes && isBucket(location.uri) && !team.profile && !team.ambientCredentials) {
    throw new Fault('no_keys', 'Background sync does not see your environment. Name a profile with --profile.')
  }
  const { prepareJoin } = await loadSync()
  const tables = await prepareJoin(paths, location, team.member)
  saveTeam(paths, team)
  return { project, team, tables }
}

/** Opts a project out. The next sync withdraws what it shared and erases what it received. */
export function leave(paths: Paths, stated?: string): string {
  const project = stated === undefined ? remoteHere() : normaliseRemote(stated)
  const team = teamOf(paths)
  if (!projectsOf(team).includes(project)) {
    throw new Fault('not_joined', `${project} takes no part in team memory. See \`advisor sync status\`.`)
  }
  saveTeam(paths, { ...team, projects: projectsOf(team).filter((other) => other !== project) })
  return project
}
