// Whether the output of a step that had to run first is on the disk.
import { posix } from 'node:path'
import { parentOf, pathOf, stemOf } from '../../commands/aims.js'
import { INSTALLED, installedAt, isOutputOf, NO_OUTPUT } from '../../commands/needs.js'
import { baseName } from '../../toolcall/locate.js'
import { programOf, tokensOf } from '../wording.js'
import type { Reach } from './cure.js'
import { asPath, spellings, type Tree } from './on-disk.js'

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

/** A first step's outputs, from `.gitignore`: the entries that it or the error names, or else all of them as a guess. */
export function ignoredOutputs(tree: Tree, reach: Reach, first: string): { entries: string[]; isGuess: boolean } {
  const said = tokensOf([first, ...reach.lacked].join(' ')).filter((word) => word.length > 2)
  const isNamed = (word: string) => word.length > 2 && said.some((one) => one.startsWith(word) || word.startsWith(one))
  const entries = [...new Set(['.', reach.place])]
    .flatMap((folder) => (tree.read(`${folder}/.gitignore`) ?? '').split('\n'))
    .map((line) => line.trim().replace(/^(?:\*\*)?\/|\/\**$/g, ''))
    .filter((entry) => /^[\w.*/-]+$/.test(entry) && !NO_OUTPUT.test(entry))
  const own = entries.filter((entry) => !INSTALLED.test(entry))
  // `.venv/bin/python manage.py migrate` names `.venv`, and does not make it.
  const isSpokenOf = (entry: string) => own.includes(entry) && tokensOf(stemOf(entry)).some(isNamed)
  const likely = entries.filter((entry) => isOutputOf(first, entry) || isSpokenOf(entry))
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
