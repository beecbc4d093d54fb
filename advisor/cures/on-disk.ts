// What the working tree tells of whether a cure is needed.
import { extname, posix } from 'node:path'
import { parentOf, pathOf, stemOf } from '../../commands/aims.js'
import { IMPORT_LINE, INSTALLED, installedAt, isOutputOf, NO_OUTPUT } from '../../commands/needs.js'
import { isTestPath } from '../../observer/weakening/test-code.js'
import { baseName } from '../../toolcall/locate.js'
import type { Probes } from '../lessons/learned-state.js'
import { programOf, tokensOf } from '../wording.js'
import type { Reach } from './cure.js'

const MAX_FILES = 40
const MAX_FOLDERS = 150

/** The working tree, by paths from its top. Where it cannot be seen, it holds nothing. */
export interface Tree {
  has(path: string): boolean
  list(folder: string): string[]
  read(file: string): string | undefined
  /** What lies in its first folders, the upper ones first. */
  paths(): string[]
}

export function treeOf({ root, pathExists, listFolder, readText }: Probes): Tree {
  const at = <Value>(path: string, look?: (path: string) => Value) => {
    const inner = posix.normalize(path)
    return root && !/^(?:\.\.|[/~$])/.test(inner) ? look?.(`${root}/${inner}`) : undefined
  }
  const list = (folder: string) => (at(folder, listFolder) ?? []).map((name) => posix.join(folder, name))
  let paths: string[] | undefined
  function walk(): string[] {
    const found = list('.')
    for (let next = 0, listed = 0; next < found.length && listed < MAX_FOLDERS; next++) {
      const name = baseName(found[next] ?? '')
      if (name.includes('.') || INSTALLED.test(name)) continue
      found.push(...list(found[next] ?? '').slice(0, 500))
      listed++
    }
    return found
  }
  return {
    has: (path) => at(path, pathExists) === true,
    list,
    read: (file) => at(file, readText),
    paths: () => (paths ??= walk()),
  }
}

/** The files that a path stands for, with any extension: `shop/_codes.py` for `shop/_codes`. */
export const spellings = (tree: Tree, path: string): string[] =>
  tree.list(parentOf(path)).filter((file) => `${baseName(file)}.`.startsWith(`${baseName(path)}.`))

/** `shop/db` for `shop.db`, `Shop::Db` and `Shop\Db`. */
const asPath = (text: string): string => text.replace(/(?<=\w)(?:\.|::|\\+)(?=\w)/g, '/')

/** The project's own files that a file loads, in any language: those whose names its imports hold. */
function importsOf(tree: Tree, text: string): string[] {
  const lines = text.split('\n', 60).filter((line) => IMPORT_LINE.test(line))
  const names = new Set(
    lines
      .join(' ')
      .toLowerCase()
      .match(/\w[\w-]+/g),
  )
  // Go names a folder.
  const folders = lines.flatMap((line) => /\/(\w+)"$/.exec(line)?.[1] ?? [])
  const isLoaded = (path: string) =>
    stemOf(path) !== path &&
    (names.has(baseName(stemOf(path)).toLowerCase()) || folders.includes(baseName(parentOf(path))))
  return lines.length ? tree.paths().filter(isLoaded) : []
}

/** Those of the clues that these files or folders name, or that a file names which they load. */
export function cluesIn(tree: Tree, paths: string[], clues: string[]): string[] {
  const files = new Set(clues.length ? paths.flatMap((path) => [...spellings(tree, path), ...tree.list(path)]) : [])
  const texts: string[] = []
  for (const file of files) {
    if (texts.length >= MAX_FILES) break
    const text = tree.read(file)?.slice(0, 100_000) ?? ''
    texts.push(asPath(`${file}\n${text}`))
    for (const loaded of importsOf(tree, text))
      if (extname(loaded) === extname(file) || /\.[cmh]?[jtc]?[sh]x?$/.test(loaded)) files.add(loaded)
  }
  return clues.filter((clue) => {
    const sought = asPath(clue.replace(/^[./]+|\.[a-z]{1,4}$/g, ''))
      .split('/')
      .slice(-2)
      .join('/')
    return sought.length > 2 && texts.some((text) => text.includes(sought))
  })
}

/** The files that a filter picks: `tests/db.rs` for `db`, and failing that those that hold the word. */
export function filesNamed(tree: Tree, filter: string): string[] {
  const [name] = baseName(pathOf(filter)).match(/\w{2,}/) ?? []
  const key = (word: string) => word.toLowerCase().replace(/^test_|[._]?(?:tests?|spec)$/, '')
  const files = name ? tree.paths().filter((path) => stemOf(path) !== path) : []
  const named = files.filter((path) => key(baseName(stemOf(path))) === key(name ?? ''))
  const tests = named.length ? [] : [...new Set([...files.filter(isTestPath), ...files])].slice(0, MAX_FILES)
  return [
    ...named,
    ...tests.filter((file) =>
      tree
        .read(file)
        ?.split(/\W+/)
        .includes(name ?? ''),
    ),
  ]
}

/** Whether `inner` stands inside the class `outer` in a file. True where no file can tell. */
export function isNestedIn(tree: Tree, file: string, outer: string, inner: string): boolean {
  const lines = tree.read(spellings(tree, file)[0] ?? file)?.split('\n')
  const holds = (line = '', name: string) => line.split(/\W+/).includes(name)
  const above = lines?.slice(0, lines.findIndex((line) => holds(line, inner)) + 1)
  return (
    !above ||
    holds(
      above.findLast((line) => /^\w/.test(line)),
      outer,
    )
  )
}

const foldersOf = ({ place = '.', targets, files }: Reach): string[] => {
  const paths = [...(targets === 'any' ? [] : targets.map(pathOf)), ...files]
  return [...new Set([place, '.', ...paths.map(parentOf), ...paths, `${place}/src`])]
}

/** Whether what an error lacked is there now. Nothing for a name that is no path of this project. */
function isThere(tree: Tree, reach: Reach, name: string, first: string): boolean | undefined {
  const installed = / (?:install|i|ci)\b/.test(first) && installedAt({ program: programOf(first) }, name)
  const folders = foldersOf(reach)
  if (installed && /^[@\w]/.test(name))
    return folders.some(
      (folder) => tree.has(`${folder}/${installed}`) || tree.has(`${folder}/${parentOf(installed)}/.bin/${name}`),
    )
  const paths = [name, asPath(name)].flatMap((form) => folders.map((folder) => posix.join(folder, form)))
  if (paths.some((path) => spellings(tree, path).length > 0)) return true
  const top = name.split(/[./]/, 1)[0] ?? ''
  const isOwn =
    /^\.\.?\/|\.\w{1,5}$/.test(name) ||
    first.split(' ').includes(name) ||
    folders.some((folder) => tree.has(`${folder}/${top}`))
  return isOwn && !name.startsWith('/') ? false : undefined
}

/** What a step generates is ignored by git. The entries that a first step or its error speaks of, or else all that it may make. */
export function ignoredOutputs(tree: Tree, reach: Reach, first: string): { entries: string[]; isGuess: boolean } {
  const said = tokensOf([first, ...reach.lacked].join(' ')).filter((word) => word.length > 2)
  const isNamed = (word: string) => word.length > 2 && said.some((one) => one.startsWith(word) || word.startsWith(one))
  const entries = [...new Set(['.', reach.place])]
    .flatMap((folder) => (tree.read(`${folder}/.gitignore`) ?? '').split('\n'))
    .map((line) => line.trim().replace(/^(?:\*\*)?\/|\/\**$/g, ''))
    .filter((entry) => /^[\w.*/-]+$/.test(entry) && !NO_OUTPUT.test(entry))
  const own = entries.filter((entry) => !INSTALLED.test(entry))
  const likely = entries.filter((entry) => isOutputOf(first, entry) || tokensOf(stemOf(entry)).some(isNamed))
  return { entries: [likely, own].find((some) => some.length) ?? entries, isGuess: !likely.length }
}

/** Whether the output of a first step is `there` or `missing`. It `may be missing` where nothing generated is there at all. */
export function outputOnDisk(tree: Tree, reach: Reach, first: string) {
  if (!tree.list('.').length) return undefined
  const named = reach.lacked.flatMap((name) => isThere(tree, reach, name, first) ?? [])
  if (named.length) return named.some(Boolean) ? 'there' : 'missing'
  // An entry without a slash holds at any depth.
  const exists = (entry: string) => {
    const pattern = new RegExp(`^${baseName(entry).replaceAll('.', '\\.').replace(/\*+/g, '.*')}$`)
    const near = foldersOf(reach).flatMap((folder) => tree.list(`${folder}/${parentOf(entry)}`))
    return [...near, ...(entry.includes('/') ? [] : tree.paths())].some((path) => pattern.test(baseName(path)))
  }
  const { entries, isGuess } = ignoredOutputs(tree, reach, first)
  if (!isGuess) return entries.some(exists) ? 'there' : 'missing'
  return entries.length && !entries.some(exists) ? 'may be missing' : undefined
}
