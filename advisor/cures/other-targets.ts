// Whether a fault that was met with one target lies in wait for another.
import { posix } from 'node:path'
import { holds, isFile, isName, parentOf } from '../../commands/aims.js'
import { isLoadedByAll, isLoadedByItsFolder, SUITE_FOLDER } from '../../commands/needs.js'
import { isTestPath } from '../../observer/weakening/test-code.js'
import { locate } from '../../toolcall/locate.js'
import type { Edit, Reach } from './cure.js'
import { addsVerb, firstStepOf, renamesValue, surrounds, wordsAdded } from './edits.js'
import { ignoredOutputs } from './first-output.js'
import { cluesIn, filesNamed, likeFolder, loadsOwnFiles, pathsAmong, spellings, type Tree } from './on-disk.js'

/** It adds or changes no option. A cure that is only an example takes the step's place. */
const isAround = (edits: Edit[]): boolean => !edits.length || surrounds(edits) || firstStepOf(edits) !== undefined

export const hasStarted = ({ state }: Pick<Reach, 'state'>): boolean => state === 'red' || state === 'timeout'

/** Whether a step is aimed at what failed, or at more than that. Its success then shows that the cure is needless. */
export function isAimedAlike(reach: Reach, edits: Edit[], now: string[]): boolean {
  const { targets, state, place = '.' } = reach
  if (targets === 'any') return true
  const oldPaths = targets.filter((one) => !isName(one))
  const isAll = now.every((one) => one === place)
  if (!oldPaths.length && now.every(isName))
    return now.some((one) => targets.includes(one)) || (isAll && (!targets.length || state === 'red'))
  if (now.some((one) => oldPaths.some((old) => holds(old, one) && (old !== place || isAll)))) return true
  // `go test ./...` passes over a package that needs tags, and fails with one that needs a variable.
  const selects = !hasStarted(reach) && !isAround(edits) && (state === 'empty' || !oldPaths.some(isFile))
  return !selects && (isAll || now.some((one) => oldPaths.some((old) => holds(one, old))))
}

/** What a file names if it needs the cure. A path that leads to one of a package's modules leads to all of them. */
export function cluesOf(reach: Reach, edits: Edit[], tree: Tree, failed: string[]): string[] {
  const first = firstStepOf(edits)
  // `--features json` turns on `shop::json`, and nothing else of `shop`.
  const isTurnedOn = (name: string) => edits.flatMap(wordsAdded).includes(name.replace(/.*\W/, ''))
  const wider = first
    ? ignoredOutputs(tree, reach, first).entries
    : reach.lacked.filter((name) => !isTurnedOn(name)).map((name) => /^\w+(?=[./:\\]+\w+)/.exec(name)?.[0] ?? '')
  // A test that hangs names no file, so its cause is sought in those that it loads.
  const files = reach.state === 'timeout' ? failed.flatMap(tree.imports) : reach.files
  return [...reach.clues, ...wider, ...files.filter((file) => !isTestPath(file) && !failed.includes(file))]
}

/** A step needs another folder if its paths lie in that folder, or can only be found from there. */
function needsFolder(
  { place, isOfForm, spared }: Reach,
  folder: string,
  now: string[],
  old: string[],
  tree: Tree,
): boolean {
  const isThere = (path: string) => tree.has(path) || spellings(tree, path).length > 0
  const isFoundThere = (path: string) => !isThere(path) && isThere(locate(path.replace(`${place}/`, ''), folder))
  // `./...` is all that lies here, wherever that is.
  const [paths, oldPaths] = [now.filter((path) => path !== place), old.filter((path) => path !== place)]
  if (!paths.length) return !oldPaths.length || isOfForm
  const like = oldPaths.some((path) => holds(folder, path)) ? likeFolder(tree, folder, paths) : undefined
  const inside = like && !spared.some((path) => holds(like, path)) ? like : folder
  return paths.every((path) => (folder !== '.' && holds(inside, path)) || isFoundThere(path))
}

/** What the files say, if anything: `picked` needs the cure if it shares with `failed` what the error spoke of. */
function sharesCause(reach: Reach, clues: string[], picked: string[], failed: string[], tree: Tree) {
  if (!picked.length) return undefined
  if (picked.some((path) => failed.includes(path))) return true
  const telling = cluesIn(tree, failed, clues)
  if (telling.length) return cluesIn(tree, picked, telling).length > 0
  // A test that broke while it loaded the project's code says nothing of one that loads none.
  const brokeInFile = failed.some((path) => reach.files.includes(path))
  const isOnlyFiles = picked.every((path) => isFile(path) && tree.has(path))
  return brokeInFile && isOnlyFiles && loadsOwnFiles(tree, failed) && !loadsOwnFiles(tree, picked) ? false : undefined
}

/** What could not load one kind of file may well load another. */
function isOtherKind(now: string[], old: string[]): boolean {
  const [kinds = [], oldKinds = []] = [now, old].map((paths) => paths.filter(isFile).map(posix.extname))
  return kinds.length > 0 && oldKinds.length > 0 && !kinds.some((kind) => oldKinds.includes(kind))
}

/** Where the files tell nothing, a run that never started is taken to fail anywhere, and a red one only close by. */
function isLikelyToo(reach: Reach, edits: Edit[], now: string[], old: string[]): boolean {
  if (edits.some(addsVerb) || (!hasStarted(reach) && isAround(edits))) return true
  const couldNotRun = !hasStarted(reach) && reach.state !== 'empty'
  if (!now.length || !old.length) return couldNotRun && !reach.targets.length
  // A runner that cannot load a file of a folder, or does not look into `e2e`, treats all of its files alike.
  const isOfFolder = (folder: string) => couldNotRun || (reach.state === 'empty' && !SUITE_FOLDER.test(folder))
  // `test/db/users.js` is likely to need what `test/db/orders.js` needed. `test/cart.js` has only the suite in common.
  const folders = old.filter(isFile).map(parentOf)
  return now.map(parentOf).some((folder) => folders.includes(folder) && (isOfFolder(folder) || folder.includes('/')))
}

/** Whether a step with these targets would meet the fault too. */
export function reachesTargets(reach: Reach, edits: Edit[], targets: string[], tree: Tree): boolean {
  const { targets: oldTargets, files, place, isCheck, isOfForm, requires } = reach
  if (oldTargets === 'any') return true
  const [now, old] = [pathsAmong(targets, tree), pathsAmong(oldTargets, tree)]
  const [edit] = edits
  if (edit?.type === 'folder') return needsFolder(reach, edit.name, now, old, tree)
  const isOneSide = (path: string) => files.some((file) => file === path || parentOf(file) === path)
  if (reach.clashes && now.length === 1 && now.every(isOneSide)) return false
  const [setup] = files.filter(isLoadedByItsFolder).map(parentOf)
  if (setup && now.length && !now.some((path) => holds(setup, path) || holds(path, setup))) return false
  if (isAimedAlike(reach, edits, targets)) return true
  // `yarn install zod` has the fault of `yarn install ms`, and a bare `yarn install` has not.
  const hasSameForm = !oldTargets.length || targets.length > 0 || edits.some(renamesValue)
  if (isOfForm && requires.length) return hasSameForm

  // Filters stand for the files that they pick.
  const filesOf = (paths: string[], names: string[]) =>
    paths.length || !isCheck ? paths : names.flatMap((name) => filesNamed(tree, name))
  // A run of everything failed for the files that it names, unless every test loads one of them.
  const wasWhole = isCheck && oldTargets.every((one) => one === place) && now.length > 0 && !files.some(isLoadedByAll)
  const failed = wasWhole ? files : filesOf(old, oldTargets)
  const picked = filesOf(now, targets)
  // The error about a test also points at the source that it uses, which builds without that test: `cargo test --lib`.
  const picksSources =
    picked.length > 0 && picked.every((path) => isFile(path) && !isTestPath(path) && !failed.includes(path))
  if (picksSources && isTestPath(files[0] ?? '') && !isAround(edits)) return false
  const told = sharesCause(reach, cluesOf(reach, edits, tree, old), picked, failed, tree)
  if (told !== undefined) return told
  // A suite that an option mended broke on some of its tests, and a run that leaves those out has no need of it.
  const isLeftOut = (file: string) => isTestPath(file) && !now.some((path) => holds(path, file))
  if (isOtherKind(now, old) || (wasWhole && !isAround(edits) && files.length > 0 && files.every(isLeftOut)))
    return false
  return isOfForm ? hasSameForm || isCheck : isLikelyToo(reach, edits, picked, old)
}
