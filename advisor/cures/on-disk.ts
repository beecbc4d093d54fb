// What the working tree tells of whether a cure is needed.
import { extname, posix } from 'node:path'
import { isName, parentOf, pathOf, stemOf } from '../../commands/aims.js'
import { TEMPLATE } from '../../commands/jobs.js'
import { isManifest } from '../../commands/manifests.js'
import { IMPORT_LINE, INSTALLED, isSettingsFile, PACKAGE_ENTRY } from '../../commands/needs.js'
import { isTestPath } from '../../observer/weakening/test-code.js'
import { baseName } from '../../toolcall/locate.js'
import type { Probes } from '../lessons/learned-state.js'

const MAX_FILES = 40
const MAX_FOLDERS = 150
const MAX_IN_FOLDER = 500
const MAX_PATHS = 3000
const MAX_TEXT = 100_000

/** The working tree, by paths from its top. Where it cannot be seen, it holds nothing. */
export interface Tree {
  has(path: string): boolean
  /** Its first entries, or those whose names have this start. */
  list(folder: string, start?: string): string[]
  read(file: string): string | undefined
  /** What lies in its first folders, the upper ones first. */
  paths(): string[]
  imports(file: string): string[]
  /** A file's name and text, with each dotted name as a path. */
  asPaths(file: string): string
}

function memoised<Value>(make: (key: string) => Value): (key: string) => Value {
  const known = new Map<string, Value>()
  return (key) => (known.has(key) ? known : known.set(key, make(key))).get(key) as Value
}

function readTree({ pathExists, listFolder, readText }: Probes, root: string): Tree {
  const at = <Value>(path: string, look?: (path: string) => Value) => {
    const inner = posix.normalize(path)
    return root && !/^(?:\.\.|[/~$])/.test(inner) ? look?.(`${root}/${inner}`) : undefined
  }
  const names = memoised((folder) => at(folder, listFolder) ?? [])
  const list = (folder: string, start = '') =>
    (start ? names(folder).filter((name) => name.startsWith(start)) : names(folder))
      .slice(0, MAX_IN_FOLDER)
      .map((name) => posix.join(folder, name))
  let paths: string[] | undefined
  function walk(): string[] {
    const found = list('.')
    for (let next = 0, listed = 0; next < found.length && found.length < MAX_PATHS && listed < MAX_FOLDERS; next++) {
      const name = baseName(found[next] ?? '')
      if (name.includes('.') || INSTALLED.test(name)) continue
      found.push(...list(found[next] ?? ''))
      listed++
    }
    return found
  }
  const read = memoised((file) => at(file, readText)?.slice(0, MAX_TEXT))
  const tree: Tree = {
    has: (path) => at(path, pathExists) === true,
    list,
    read,
    paths: () => (paths ??= walk()),
    imports: memoised((file) => importsOf(tree, read(file) ?? '')),
    asPaths: memoised((file) => asPath(`${file}\n${read(file) ?? ''}`)),
  }
  return tree
}

const trees = new WeakMap<object, (root: string) => Tree>()

/** All steps and lessons of one call share one look at the disk. */
export function treeOf(call: object, probes: Probes, root = probes.root ?? ''): Tree {
  const byRoot = trees.get(call) ?? memoised((top) => readTree(probes, top))
  trees.set(call, byRoot)
  return byRoot(root)
}

/** The files that a path stands for, with any extension: `shop/_codes.py` for `shop/_codes`. */
export const spellings = (tree: Tree, path: string): string[] =>
  tree
    .list(parentOf(path), baseName(path))
    .filter((file) => `${baseName(file)}.`.startsWith(`${baseName(path)}.`) && !TEMPLATE.test(file))

/** The targets that are paths. A bare name is one if the tree has it. */
export const pathsAmong = (targets: string[], tree: Tree): string[] =>
  targets.filter((one) => !isName(one) || tree.has(pathOf(one))).map(pathOf)

/** The package beside `folder` in which these paths lie, if it has a manifest and all the settings files that `folder` has. */
export function likeFolder(tree: Tree, folder: string, paths: string[]): string | undefined {
  const [other, more] = new Set(paths.map((path) => path.split('/', folder.split('/').length).join('/')))
  if (!other || more || other === folder || !folder.includes('/') || parentOf(other) !== parentOf(folder))
    return undefined
  const settings = tree
    .list(folder)
    .map(baseName)
    .filter((name) => isManifest(name) || isSettingsFile(name))
  return settings.length && settings.every((name) => tree.has(`${other}/${name}`)) ? other : undefined
}

/** `shop/db` for `shop.db`, `Shop::Db` and `Shop\Db`. */
export const asPath = (text: string): string => text.replace(/(?<=\w)(?:\.|::|\\+)(?=\w)/g, '/')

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
  const nameOf = (path: string) => baseName(PACKAGE_ENTRY.test(path) ? parentOf(path) : stemOf(path)).toLowerCase()
  const isLoaded = (path: string) =>
    stemOf(path) !== path && (names.has(nameOf(path)) || folders.includes(baseName(parentOf(path))))
  return lines.length ? tree.paths().filter(isLoaded) : []
}

export const loadsOwnFiles = (tree: Tree, files: string[]): boolean =>
  files.some((file) => tree.imports(file).some((loaded) => !isTestPath(loaded)))

/** Those of the clues that these files or folders name, or that a file names which they load. */
export function cluesIn(tree: Tree, paths: string[], clues: string[]): string[] {
  const files = new Set(clues.length ? paths.flatMap((path) => [...spellings(tree, path), ...tree.list(path)]) : [])
  const texts: string[] = []
  for (const file of files) {
    if (texts.length >= MAX_FILES) break
    texts.push(tree.asPaths(file))
    for (const loaded of tree.imports(file))
      if (extname(loaded) === extname(file) || /\.(?:[cm]?[jt]sx?|h|hh|hpp|sh)$/.test(loaded)) files.add(loaded)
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
