// What the working tree tells of whether a cure is needed.
import { posix } from 'node:path'
import { BUILD_OUTPUT, DATABASE, installedAt, NO_OUTPUT } from '../../commands/needs.js'
import type { LearnedState, Probes } from '../lessons/learned-state.js'
import type { Lesson } from '../lessons/lesson-fields.js'
import { workedAt } from '../lessons/successes.js'
import type { ParsedCall } from '../parts/parsed-call.js'
import { baseName, programOf, tokensOf } from '../wording.js'
import type { Edit, Reach } from './cure.js'
import { parentOf, pathOf } from './targets.js'

const MAX_FILES = 25

/** The working tree, by paths from its top. Where it cannot be seen, it holds nothing. */
export interface Tree {
  isSeen: boolean
  has(path: string): boolean
  list(folder: string): string[]
  read(file: string): string | undefined
}

export function treeOf(lesson: Lesson, { root = lesson.root, pathExists, listFolder, readText }: Probes): Tree {
  const at = <Value>(path: string, look?: (path: string) => Value) => {
    const inner = posix.normalize(path)
    return root && !/^(?:\.\.|[/~$])/.test(inner) ? look?.(`${root}/${inner}`) : undefined
  }
  return {
    isSeen: at('.', pathExists) === true && listFolder !== undefined,
    has: (path) => at(path, pathExists) === true,
    list: (folder) => at(folder, listFolder) ?? [],
    read: (file) => at(file, readText),
  }
}

/** The files that a path stands for, with any extension: `shop/_codes.py` for `shop/_codes`. */
const spellings = (tree: Tree, path: string): string[] =>
  tree
    .list(parentOf(path))
    .filter((name) => name === baseName(path) || name.startsWith(`${baseName(path)}.`))
    .map((name) => `${parentOf(path)}/${name}`)

/** Whether a file, or a file in a folder, names something. `shop/db.py` is named by `from shop.db import`. */
export function holdsClue(tree: Tree, path: string, clue: string): boolean {
  const sought = clue
    .replace(/^[./]+|\.\w{1,4}$/g, '')
    .split(/[./]/)
    .slice(-2)
    .join('/')
  const files = [...spellings(tree, path), ...tree.list(path).map((name) => `${path}/${name}`)].slice(0, MAX_FILES)
  return (
    sought.length > 2 &&
    files.some((file) =>
      tree
        .read(file)
        ?.replace(/\.|::|\\/g, '/')
        .includes(sought),
    )
  )
}

/** Whether the last name in `a.py::test_add` stands inside the class that a prefix adds. True where no file can tell. */
export function isNestedIn(tree: Tree, { from, to }: Edit & { type: 'prefix' }, word: string, folder: string): boolean {
  if (!word.startsWith(from)) return false
  const [outer] = to.startsWith(from) ? (to.slice(from.length).match(/\w+/) ?? []) : []
  const file = from.split(/::|#/, 1)[0] ?? ''
  const text =
    outer && (tree.read(`${folder}/${file}`) ?? tree.read(`${folder}/${file.replaceAll('.', '/').slice(0, -1)}.py`))
  if (!outer || !text) return true
  const lines = text.split('\n')
  const [inner] = word.slice(from.length).match(/\w+/) ?? []
  const at = lines.findIndex((line) => line.split(/\W+/).includes(inner ?? ''))
  return (
    at >= 0 &&
    lines
      .slice(0, at + 1)
      .findLast((line) => /^\w/.test(line))
      ?.split(/\W+/)
      .includes(outer) === true
  )
}

const foldersOf = ({ place = '.', targets, files }: Reach): string[] => {
  const paths = [...(targets === 'any' ? [] : targets.map(pathOf)), ...files]
  return [...new Set([place, '.', ...paths.map(parentOf), ...paths])]
}

/** Whether what an error lacked is there now. Nothing for a name that is no path of this project. */
function isThere(tree: Tree, reach: Reach, name: string, first: string): boolean | undefined {
  const installed = / (?:install|i|ci)\b/.test(first) && installedAt({ program: programOf(first) }, name)
  const folders = [...foldersOf(reach), `${reach.place}/src`]
  if (installed && /^[@\w]/.test(name))
    return folders.some(
      (folder) => tree.has(`${folder}/${installed}`) || tree.has(`${folder}/${parentOf(installed)}/.bin/${name}`),
    )
  const forms = name.includes('/') ? [name] : [name, name.replaceAll('.', '/')]
  const paths = forms.flatMap((form) => folders.map((folder) => posix.join(folder, form)))
  if (paths.some((path) => spellings(tree, path).length > 0)) return true
  const top = name.split(/[./]/, 1)[0] ?? ''
  const isOwn =
    /^\.\.?\/|\.\w{1,5}$/.test(name) ||
    first.split(' ').includes(name) ||
    folders.some((folder) => tree.has(`${folder}/${top}`))
  return isOwn && !name.startsWith('/') ? false : undefined
}

/** What a step generates is ignored by git. Whether the entries that this one is likely to make are there. */
function areIgnoredThere(tree: Tree, reach: Reach, first: string): boolean | undefined {
  const said = tokensOf([first, ...reach.lacked].join(' ')).filter((word) => word.length > 2)
  const bears = (entry: string) =>
    (DATABASE.file.test(entry) && DATABASE.step.test(first)) ||
    (BUILD_OUTPUT.test(baseName(entry)) && /build|compile/.test(first)) ||
    tokensOf(entry.replace(/(?<=\w)\.\w+$/, '')).some(
      (word) => word.length > 2 && said.some((one) => one.startsWith(word) || word.startsWith(one)),
    )
  const entries = [...new Set(['.', reach.place])].flatMap((folder) =>
    (tree.read(`${folder}/.gitignore`) ?? '')
      .split(/\r?\n/)
      .map((line) => line.trim().replace(/^(?:\*\*)?\/|\/\**$/g, '')),
  )
  const usable = entries.filter((entry) => /^[\w.*/-]+$/.test(entry) && !NO_OUTPUT.test(entry))
  const outputs = usable.filter((entry) => bears(entry) || (usable.length === 1 && reach.state !== 'red'))
  if (!outputs.length) return undefined
  // An entry without a slash holds at any depth. Two levels take in a workspace's packages.
  const below = (folder: string) =>
    tree
      .list(folder)
      .filter((name) => /^[a-z][\w-]*$/i.test(name) && name !== 'node_modules')
      .slice(0, MAX_FILES)
      .map((name) => `${folder}/${name}`)
  const folders = [
    ...foldersOf(reach),
    ...below('.')
      .flatMap((folder) => [folder, ...below(folder)])
      .slice(0, 4 * MAX_FILES),
  ]
  return outputs.some((entry) => {
    const pattern = new RegExp(`^${baseName(entry).replaceAll('.', '\\.').replace(/\*+/g, '.*')}$`)
    return folders.some((folder) => tree.list(`${folder}/${parentOf(entry)}`).some((name) => pattern.test(name)))
  })
}

/** A step has to run first where its output is missing, whatever ran before. */
export function isFirstNeeded(
  learned: LearnedState,
  lesson: Lesson,
  first: string,
  parsed: ParsedCall,
  tree: Tree,
): boolean {
  const reach = lesson.reach as Reach
  if (tree.isSeen) {
    const named = reach.lacked.flatMap((name) => isThere(tree, reach, name, first) ?? [])
    const there = named.length ? named.some(Boolean) : areIgnoredThere(tree, reach, first)
    if (there !== undefined) return !there
  }
  // No file shows a started service. It is needed if every session has needed it, and this one has not run it.
  return lesson.sessions > 1 && !reach.lasts && !hasRunFirst(learned, reach, parsed)
}

export function hasRunFirst(learned: LearnedState, { firstKey = '' }: Reach, { call }: ParsedCall): boolean {
  const began = learned.sessions.get(call.session_id ?? '')?.since ?? Number.POSITIVE_INFINITY
  return (workedAt(learned, call.project, firstKey) ?? 0) > began - 1000
}
