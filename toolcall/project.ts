import { spawnSync } from 'node:child_process'
import { existsSync, realpathSync, statSync } from 'node:fs'
import { basename, dirname, join, resolve } from 'node:path'
import { LRUCache } from 'lru-cache'
import { contentOf } from '../platform/disk.js'
import { spell } from '../platform/path.js'
import { cached } from './cache.js'
import type { Call, Proposal } from './call.js'

export interface Project {
  /** The normalised remote, else the common git folder, else the folder itself. */
  id: string
  /** The top of this working tree, or the folder itself outside git. Missing when the folder does not exist. */
  root?: string
  remote?: string
  branch?: string
  /** The git folder that all of the repository's working trees share. */
  gitFolder?: string
  /** Of a linked worktree: the top of the main working tree, or the bare repository. */
  mainTree?: string
}

/** The project of calls that name neither a project nor a folder. */
export const NO_PROJECT = 'default'

/** `git@github.com:Acme/shop.git` and `https://me:pw@github.com/acme/shop` are both `github.com/acme/shop`. */
export function normaliseRemote(url: string): string {
  const address =
    /^(?:[a-z+]+:\/\/)(?:[^/]*@)?([^/:]+)(?::\d+)?\/(.*)$/i.exec(url) ??
    /^(?:[^/]*@)?([^/:]{2,}):(?!\/\/)\/?(.*)$/.exec(url)
  const name = address ? `${address[1]}/${address[2]}`.toLowerCase() : url.replace(/^file:\/\//, '')
  return name.replace(/(\.git)?\/*$/, '')
}

const readText = (path: string): string => contentOf(path).trim()

// Git's files are read directly: running git would cost more than all the rest of a hook.
function remoteOf(commonDir: string): string | undefined {
  const remotes = [
    ...readText(join(commonDir, 'config')).matchAll(/^\s*\[remote "(.+)"\][^[]*?^\s*url\s*=\s*"?([^"\r\n]+)/gm),
  ]
  const url = (remotes.find(([, name]) => name === 'origin') ?? remotes[0])?.[2]?.trim()
  return url && normaliseRemote(url.startsWith('.') ? resolve(commonDir, '..', url) : url)
}

/** By git folder and its list of tables, which changes with every ref. */
const reftableHeads = new LRUCache<string, string>({ max: 100 })

/** A reftable repository's HEAD file says `.invalid`, and git has to be asked. */
function headOf(gitDir: string): string {
  const head = readText(join(gitDir, 'HEAD'))
  if (!head.endsWith('/.invalid')) return head
  const key = gitDir + readText(join(gitDir, 'reftable/tables.list'))
  const args = ['--git-dir', gitDir, 'symbolic-ref', '--quiet', 'HEAD']
  const ref =
    reftableHeads.get(key) ??
    spawnSync('git', args, { encoding: 'utf8', timeout: 1000, windowsHide: true }).stdout ??
    ''
  reftableHeads.set(key, ref)
  return `ref: ${ref}`
}

function repositoryAt(root: string): Project {
  const marker = join(root, '.git')
  const gitDir = statSync(marker).isDirectory() ? marker : resolve(root, readText(marker).replace(/^gitdir:\s*/, ''))
  const commonDir = resolve(gitDir, readText(join(gitDir, 'commondir')))
  const remote = remoteOf(commonDir)
  const branch = /^ref: refs\/heads\/(.+)/.exec(headOf(gitDir))?.[1]
  const gitFolder = existsSync(commonDir) ? spell(realpathSync(commonDir)) : commonDir
  const main = basename(gitFolder) === '.git' ? dirname(gitFolder) : gitFolder
  return { id: remote ?? gitFolder, root, remote, branch, gitFolder, mainTree: commonDir === gitDir ? undefined : main }
}

function findProject(cwd: string): Project {
  // A folder from another system, such as C:\shop, has no parents here.
  if (resolve(cwd) !== cwd.replace(/(?<=.)[\\/]$/, '') && !existsSync(cwd)) return { id: cwd }
  for (let folder = resolve(cwd); ; folder = dirname(folder)) {
    if (existsSync(join(folder, '.git'))) return repositoryAt(folder)
    if (folder === dirname(folder)) return { id: resolve(cwd), root: existsSync(cwd) ? resolve(cwd) : undefined }
  }
}

/** The project that a folder lies in. The folder need not exist. */
export const projectOf = cached(1000, findProject, 200)

/** Fills in what a caller may leave out: project, working tree, branch and time. */
export function placeCall<Stated extends Proposal & Pick<Call, 'root'>>(
  proposal: Stated,
  now = new Date(),
): Stated & Call {
  const found = proposal.cwd === undefined ? undefined : projectOf(proposal.cwd)
  return {
    ...proposal,
    project: proposal.project ?? found?.id ?? NO_PROJECT,
    root: proposal.root ?? found?.root,
    // The branch checked out now says nothing about a call from the past.
    branch: proposal.branch ?? (proposal.timestamp ? undefined : found?.branch),
    timestamp: proposal.timestamp ?? now.toISOString(),
  }
}
