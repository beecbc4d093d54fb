import { posix } from 'node:path'
import { parseLine } from '../commands/parse.js'
import { folderOf } from '../commands/places.js'
import { liesIn, locate } from '../toolcall/locate.js'
import type { Observation } from '../toolcall/observation.js'
import { commandOf, fileOf, isEdit } from '../toolcall/parameters.js'
import { escapeRegExp } from '../toolcall/text.js'
import type { SharedCall } from './exchange-format.js'

export interface Person {
  home: string
  login: string
}

/** `cd /tmp && cat /home/ana/shop/a.ts` leaves as `cd /tmp && cat $REPO/a.ts`. */
const REPOSITORY = '$REPO'
const WORKTREE = String.raw`(?:[\\/](?:\.claude[\\/]|\.)worktrees[\\/][\w.+-]+)?`
const TRUNK = /^(?:main|master|trunk|develop)$/
const PATH_START = String.raw`(?<![\w.~-])`
const PATH_END = String.raw`(?![\w-]|\.\w)`
const HOME = new RegExp(
  String.raw`(?:${PATH_START}(?:/[a-z]/Users|/home|/Users)/|\b[A-Za-z]:[\\/]+Users[\\/]+)([\w.@-]*\w)`,
  'g',
)
/** Logins that name nobody, and are everyday words in commands. */
const GENERIC_LOGIN =
  /^(?:.{0,2}|admin|app|build|code|coder|dev|docker|git|main|node|root|runner|test|ubuntu|user|vscode|work)$/i

/** Every way of writing a located folder: with either slash, with escaped spaces, from its drive or from `~`. */
function spellingsOf(folder: string, home?: string): string {
  const steps = (path: string) =>
    escapeRegExp(path).replaceAll('/', String.raw`[\\/]+`).replaceAll(' ', String.raw`\\? `)
  const [, drive, onDrive = ''] = /^\/([a-z])(\/.*)/.exec(folder) ?? []
  return [
    `(?:file://)?/${steps(folder.slice(1))}`,
    ...(drive ? [`[${drive}${drive.toUpperCase()}]:${steps(onDrive)}`] : []),
    ...(home && liesIn(folder, home) ? [String.raw`(?:~|\$HOME|\$\{HOME\})${steps(folder.slice(home.length))}`] : []),
  ].join('|')
}

/** Where a command line is at each of its offsets, latest first. */
function foldersAlong(source: string, tool: string, cwd: string): { from: number; folder: string; starts: boolean }[] {
  let from = 0
  const stops = parseLine(source, tool).commands.flatMap((command) => {
    const found = source.indexOf(command.text, from)
    if (found < 0) return []
    from = found
    const start = { from, folder: folderOf({ ...command, args: [] }, cwd), starts: true }
    const own = folderOf(command, cwd)
    const option = command.args[1]?.text ?? ''
    const after = from + command.text.indexOf(option) + option.length
    return own === start.folder ? [start] : [start, { from: after, folder: own, starts: false }]
  })
  return stops.reverse()
}

function mapTexts(value: unknown, change: (text: string) => string): unknown {
  if (typeof value === 'string') return change(value)
  if (typeof value !== 'object' || value === null) return value
  if (Array.isArray(value)) return value.map((item) => mapTexts(item, change))
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [change(key), mapTexts(item, change)]))
}

/** Takes home folders and the person's login out of a text. */
function anonymiser({ home, login }: Person, root: string): (text: string) => string {
  const names = [login, ...[...root.matchAll(HOME)].map(([, name = '']) => name)].filter(
    (name) => !GENERIC_LOGIN.test(name),
  )
  const ownHome = new RegExp(`${PATH_START}(?:${spellingsOf(home)})${PATH_END}`, 'g')
  const ownName = new RegExp(String.raw`(?<![a-z\d]|\s--)(?:${names.map(escapeRegExp).join('|')})(?![a-z\d])`, 'gi')
  return (text) => {
    const homeless = (home === '/' ? text : text.replace(ownHome, '~')).replace(HOME, '~')
    return names.length ? homeless.replace(ownName, 'USER') : homeless
  }
}

/** The parts of a call that may leave the machine, written so that they hold in any checkout. */
export function portable(
  observation: Observation,
  person: Person,
): Pick<SharedCall, 'cwd' | 'branch' | 'tool' | 'parameters' | 'output'> {
  const root = locate(observation.root ?? observation.cwd ?? '/unknown')
  const cwd = locate(observation.cwd ?? root)
  const home = locate(person.home)
  const anonymous = anonymiser({ ...person, home }, root)
  const inRepository = new RegExp(
    String.raw`${PATH_START}(?:${spellingsOf(root, home)})${WORKTREE}${PATH_END}((?:/|\\(?=[\w.]))[^\s"'\x60;|&<>():,]*)?`,
    'g',
  )
  const within = (rest = '') => posix.join('.', rest.replace(/\\+(?=[\w.])/g, '/'))
  const fromTop = (text: string) => text.replace(inRepository, (_, rest) => within(rest))
  const folderIn = (folder: string) => {
    const named = posix.normalize(fromTop(folder))
    return /^[/~$]/.test(named) ? undefined : named
  }
  const relativeCommand = (source: string) => {
    const folders = foldersAlong(source, observation.tool, cwd)
    return source.replace(inRepository, (_, rest: string | undefined, offset: number) => {
      const stop = folders.find(({ from }) => from <= offset)
      const folder = folderIn(stop?.folder ?? cwd)
      if (folder === undefined) return REPOSITORY + (rest ?? '')
      const path = posix.relative(`/${folder}`, `/${within(rest)}`) || '.'
      // A bare name would be looked up on the PATH.
      return stop?.starts && stop.from === offset && !path.includes('/') ? `./${path}` : path
    })
  }

  const { tool, outcome, branch, output = '' } = observation
  const clean = (text: string) => anonymous(fromTop(text))
  const result = outcome === 'SUCCESS' ? {} : { output: clean(output) }
  const command = commandOf(observation)
  if (command !== undefined) {
    const parameters = { command: anonymous(relativeCommand(command)) }
    // Without its branch, a commit that is blocked on one would be warned about on all.
    const branchMatters = branch && /\bgit /.test(command) && (TRUNK.test(branch) || result.output?.includes(branch))
    return { cwd: anonymous(folderIn(cwd) ?? '.'), ...(branchMatters && { branch }), tool, parameters, ...result }
  }
  const { description: _description, ...stated } = observation.parameters
  // What an edit wrote is the project's code, and no part of its lesson.
  const kept: Record<string, unknown> = isEdit(observation) ? { file_path: fileOf(observation) } : stated
  for (const name of ['file_path', 'notebook_path', ...(/^(?:Grep|Glob|LS)$/.test(tool) ? ['path'] : [])]) {
    if (typeof kept[name] === 'string') kept[name] = locate(kept[name], cwd)
  }
  return { cwd: '.', tool, parameters: mapTexts(kept, clean) as SharedCall['parameters'], ...result }
}
