// What a step is aimed at, and whether two steps are aimed at the same thing.

import { locate } from '../toolcall/locate.js'
import { incidentalWords } from './jobs.js'
import type { Job } from './needs.js'

/** Words that narrow nothing. */
const EVERYTHING = /^(?:run|discover|--|\d+|)$/
/** `tests.test_cart`, unlike `cart.py` and `cart.test.js`. */
const DOTTED = /^\w+(?:\.\w+)*\.\w{6,}$|^\w+(?:\.\w+)*\.tests?$/

/** A job's words without those that only say how much to show: `-q`, `--tb short`. */
export function meaningful(program: string, words: string[], keeps = (_: string) => false): number[] {
  const kept: number[] = []
  for (let at = 0; at < words.length; ) {
    const word = words[at] ?? ''
    const skipped = keeps(word) ? 0 : incidentalWords(program, word, words[at + 1])
    if (!skipped) kept.push(at)
    at += skipped || 1
  }
  return kept
}

/** The operands and option values of a job. */
export const operandsOf = ({ program, words }: Job): string[] =>
  meaningful(program, words)
    .map((at) => (words[at] ?? '').replace(/^-[^=]*=?/, ''))
    .filter((word) => !EVERYTHING.test(word) && !/^\w+=/.test(word))

export const optionsIn = ({ program, words }: Job): string[] =>
  meaningful(program, words).flatMap((at) => /^-[^=]+/.exec(words[at] ?? '') ?? [])

/** `tests/test_cart.py` for `tests/test_cart.py::test_add`, and `store` for `./store/...`. A name gets a `?` in front. */
export function targetsOf(job: Job, folder: string, name: (place: string) => string): string[] {
  // `cargo test --lib` is aimed at `lib.rs`.
  const parts = job.words.flatMap((word) => /^--(lib|doc)$/.exec(word)?.[1] ?? [])
  const targets = [...operandsOf(job), ...parts].map((word) => {
    const path = DOTTED.test(word) ? word.replaceAll('.', '/') : word.replace(/::.*|:\d+$|\/?\.\.\.$|\/?[^/]*\*.*$/, '')
    const isPath = /^[\w@./-]*$/.test(path) && (path !== word || /\/|\.\w+$|^\.$/.test(word))
    return `${isPath ? '' : '?'}${name(locate(path || '.', folder))}`
  })
  return [...new Set(targets)].slice(0, 8)
}

export const isName = (target: string): boolean => target.startsWith('?')

export const isFile = (path: string): boolean => /\w\.\w+$/.test(path)

export const isPathLike = (word: string): boolean => !word.startsWith('-') && (word.includes('/') || isFile(word))

/** For a place as it is named from the top of the working tree. */
export const isInProject = (name: string): boolean => !/^[/~$]|^\.\./.test(name)

export const pathOf = (target: string): string => target.replace(/^\?/, '')

export const parentOf = (path: string): string => (path.includes('/') ? path.slice(0, path.lastIndexOf('/')) : '.')

export const stemOf = (target: string): string => pathOf(target).replace(/(?<=\w)\.\w{1,5}$/, '')

export const holds = (folder: string, target: string): boolean =>
  folder === '.' || stemOf(folder) === stemOf(target) || pathOf(target).startsWith(`${pathOf(folder)}/`)

/** Whether a step takes in all that another was aimed at, so that its success speaks for that one too. */
export function takesIn(now: string[], old: string[]): boolean {
  const [paths, oldPaths] = [now.filter((one) => !isName(one)), old.filter((one) => !isName(one))]
  const isKept = (target: string) => old.includes(target) || old.some((one) => holds(target, one))
  if (!paths.length) return now.every(isKept)
  return oldPaths.every((one) => paths.some((path) => holds(path, one))) && (oldPaths.length > 0 || paths.includes('.'))
}
