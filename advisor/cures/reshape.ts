// A target that was only written wrongly: `a.rb::sums` for `a.rb -e sums`. The next one is put right in the same way.

import { posix } from 'node:path'
import { stemOf } from '../../commands/aims.js'
import { takesFilter } from '../../commands/jobs.js'
import { isManifest } from '../../commands/manifests.js'
import { hasLikeOption, isOption } from '../../commands/options.js'
import { baseName } from '../../toolcall/locate.js'
import type { ParsedCall } from '../parts/parsed-call.js'
import type { Step } from '../parts/steps.js'
import type { Edit } from './cure.js'
import { renamesValue } from './edits.js'
import { isNestedIn, likeFolder, pathsAmong, spellings, type Tree } from './on-disk.js'
import { targetsAt } from './typed-step.js'

type Reshape = Edit & { type: 'reshape' }

const namesIn = (text: string): string[] => text.replace(/(?:^| )-[\w-]+/g, ' ').match(/\w+/g) ?? []
const escaped = (text: string): string => text.replace(/\W/g, '\\$&')

/** Turns one correction into a pattern: `cart` to `./cart` also gives `./api`. Nothing if the new form selects more or less. */
export function reshapeOf(word: string, words: string[], previous = ''): Reshape | undefined {
  let to = words.join(' ')
  if (to === `./${word}` && /^\w[\w/-]*$/.test(word)) {
    const isValue = isOption(previous) && takesFilter(previous)
    return {
      type: 'reshape',
      word,
      from: '^(\\w[\\w/-]*(?:\\.{3})?)$',
      to: './$1',
      ...(isValue && { after: previous }),
    }
  }
  const [before, after] = [namesIn(word), namesIn(to)]
  // A name that only the new form has, as `TestCart` in `a.py::TestCart::add`, belongs to what stands before it.
  const isLonger = after.some((name) => !before.includes(name))
  const kept = before.filter((name) => after.includes(name))
  const slots = isLonger ? before.slice(-1) : kept
  // `a.py` for `a.py::add`, and `tests` for `tests/a.py`, take in more.
  const last = namesIn(stemOf(word)).at(-1) ?? ''
  const isWider = word.startsWith(to) || !kept.some((name) => last.includes(name))
  // `cart::tests::adds` for `cart` takes in less.
  const isOther =
    isLonger && (kept.length < before.length || ![to, stemOf(to)].some((one) => one.endsWith(before.at(-1) ?? '')))
  if (isWider || isOther || !/^[\w@./:#= -]+$/.test(word + to)) return undefined
  const [file = ''] = isLonger ? [] : (/^[\w./-]+(?=::|#)/.exec(word)?.filter((one) => to.includes(one)) ?? [])
  let count = 0
  const pieces = [file, ...word.slice(file.length).split(/(\w+)/)].map((piece, at) => {
    if (at ? !slots.includes(piece) : !file) return slots.some((name) => piece.includes(name)) ? '\\w+' : escaped(piece)
    to = to.replace(new RegExp(`(?<![\\w$])${escaped(piece)}\\b`), `$$${++count}`)
    return at ? (/\w-\w/.test(word) ? '(\\w+)' : '(\\w[\\w-]*)') : '([\\w./-]+)'
  })
  return {
    type: 'reshape',
    word,
    from: `^${pieces.join('')}$`,
    to,
    ...(/^\w[\w-]*$/.test(word) && isOption(previous) && { after: previous }),
  }
}

/** Whether another word has the fault too. Any name fits `cart` to `./cart`, so the tree has to know the result. */
function isBorneOut({ from }: Reshape, word: string, right: string, tree: Tree, folder: string): boolean {
  const [inner = '', outer = ''] = namesIn(right).reverse()
  if (/\w\w|\\:/.test(from)) {
    const file = /::|#/.test(word) ? word.split(/::|#/, 1)[0] : word.split('.').slice(0, -1).join('/')
    return !outer || namesIn(word).includes(outer) || isNestedIn(tree, `${folder}/${file}`, outer, inner)
  }
  const manifests = tree.paths().filter((path) => isManifest(baseName(path)) || path.endsWith('.toml'))
  const declaresWord = new RegExp(`name"? ?[=:] ?"${escaped(word)}"`)
  if (manifests.some((file) => declaresWord.test(tree.read(file) ?? ''))) return false
  return (
    [right.replace(/\/(?:\.\.\.)?$/, ''), right.replace(/\b\./g, '/')].some(
      (path) => spellings(tree, `${folder}/${path}`).length > 0,
    ) || manifests.some((file) => tree.read(file)?.includes(`"${right}"`))
  )
}

/** `-w` and `--workspace`, as far as spelling tells. */
const isSameOption = (one: string, other: string): boolean =>
  isOption(one) && (one === other || hasLikeOption([one], other) || hasLikeOption([other], one))

/** `--format compact` to `--format json`, for a step that says `-f compact` or `--format=compact`. */
export function withOptionAsIn(words: string[], edit: Edit): Edit {
  if (edit.type !== 'replace' || !renamesValue(edit)) return edit
  const [[option = '', value = ''], [, ...right]] = [edit.from, edit.to]
  const joined = `${option}=${value}`
  if (words.includes(joined) && right.length === 1) return { ...edit, from: [joined], to: [`${option}=${right}`] }
  const written = words.find((word, at) => isSameOption(word, option) && words[at + 1] === value) ?? option
  return { ...edit, from: [written, value], to: [written, ...right] }
}

/** An edit as it applies to these words. A reshaping becomes a replacement of each word that it fits, and a folder the one that they name. */
export function fittedTo(edit: Edit, parsed: ParsedCall, step: Step, tree: Tree): Edit[] {
  const { words } = step
  const folder = parsed.name(step.folder)
  if (edit.type === 'folder') {
    const paths = pathsAmong(targetsAt(parsed, step), tree)
    const name = likeFolder(tree, edit.name, paths)
    return [name ? { ...edit, name, route: posix.relative(`/${folder}`, `/${name}`) } : edit]
  }
  if (edit.type !== 'reshape') return [withOptionAsIn(words, edit)]
  const fitted = words.flatMap((written, at): (Edit & { type: 'replace' })[] => {
    const [, joined = '', word = ''] = /^(--[\w-]+=)?(.*)$/s.exec(written) ?? []
    const option = joined.slice(0, -1) || (words[at - 1] ?? '')
    // `core` is wrong in `-p core`, and fine as a filter. A wrong module's name is fine in `-k cart`.
    if (edit.after ? !isSameOption(option, edit.after) : joined || takesFilter(option)) return []
    // What was wrong with `cart` is wrong with `cart.tests`.
    const [below = ''] =
      edit.to.endsWith('$1') && word.startsWith(edit.word)
        ? (/^\.[\w.]+$/.exec(word.slice(edit.word.length)) ?? [])
        : []
    const name = below ? edit.word : word
    const right = name.replace(new RegExp(edit.from), edit.to)
    const fits = right !== name && (name === edit.word || isBorneOut(edit, name, right, tree, folder))
    return fits ? [{ type: 'replace', from: [written], to: `${joined}${right}${below}`.split(' ') }] : []
  })
  // `go test a/x.go a/x_test.go` names the whole package, in its own way.
  return new Set(fitted.map(({ to }) => to.join())).size === fitted.length ? fitted : []
}
