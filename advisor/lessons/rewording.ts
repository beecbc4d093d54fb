import { withoutLauncher } from '../../commands/launchers.js'
import { onlyViews } from '../../commands/programs.js'
import { onlyQueries } from '../../commands/step-traits.js'
import { namesThisMachine } from '../../commands/targets.js'
import type { ParsedCall } from '../parts/parsed-call.js'
import type { FoundPart } from '../parts/part.js'
import { aimOf, launchedBy } from '../parts/steps.js'
import { programOf, rulesOutProgram, rulesOutVerb, tokensOf } from '../wording.js'
import type { Lesson } from './lesson-fields.js'

/** The share of the forbidden call's words that makes another call the same one, or at least worth embedding. */
const SAME_WORDS = 0.9
const SOME_WORDS = 0.5
const FILLER = new Set('the and for not never this that from into with use run please you any all don'.split(' '))
const LIVE_TARGET = /\b(?:prod|production|live|main|master)\b/i

/** The words of a command, with each option cut to its letter so that `--host` is `-h`, and `-rf` is `-r -f`. */
function optionsAndValues(text: string): { options: string[]; values: string[] } {
  const words = text.split(' ')
  const letters = (word: string) =>
    /^-[a-z]{1,4}$/i.test(word) ? [...word.slice(1)] : (/^--?(\w)/.exec(word)?.slice(1) ?? [])
  return {
    options: words.flatMap(letters),
    values: tokensOf(words.map((word) => word.replace(/^--?[\w-]+=?/, '')).join(' ')),
  }
}

const share = (wanted: string[], had: string[]) =>
  wanted.length ? wanted.filter((word) => had.includes(word)).length / wanted.length : 1

const sameStem = (a: string, b: string) =>
  a === b || (a.length > 3 && b.length > 3 && (a.startsWith(b) || b.startsWith(a)))

/** A command without its launcher or interpreter, its program's version, or the path that follows a script's name. */
const plain = (text: string): string =>
  withoutLauncher(text).replace(/^([a-z]+)[\d.]+(?= |$)|^(\S+) \S*\/\2(?= |$)/, '$1$2')

/** Whether the words tell another program or launcher from the refused one: "use bunx, not npx". */
function isAskedFor(head: string, { by, message }: Lesson): boolean {
  const [program, oldProgram] = [programOf(head), programOf(by)]
  const said = tokensOf(message)
  const wanted = said.includes(program) && !by.split(' ').includes(program)
  return program !== oldProgram && (wanted || (said.includes(oldProgram) && programOf(plain(by)) !== oldProgram))
}

/** Whether a step, or a call of another tool, is a forbidden one in other words; `unsure` where words do not settle it. */
export function isRewording(lesson: Lesson, found: FoundPart, { call, name }: ParsedCall): boolean | 'unsure' {
  const { step } = found
  const { message, environment = '' } = lesson
  const { by, example } = lesson.launched ?? lesson
  const { by: head, example: value } = step ? launchedBy(step) : { by: call.tool, example: found.value }
  const sameHead = plain(head) === plain(by)
  if (!sameHead && (!step || onlyViews(step.command))) return false
  if (isAskedFor(step?.head.join(' ') ?? head, lesson)) return false
  const [oldWords, newWords] = [example.slice(by.length), value.slice(head.length)]
  const [old, now] = [optionsAndValues(oldWords), optionsAndValues(newWords)]
  const newAim = step ? aimOf(step, name) : ''
  const [oldText, newText] = [`${oldWords} ${environment}`, `${newWords} ${newAim}`]
  if (/--dry-run/.test(newText) || (namesThisMachine(newText) && !namesThisMachine(oldText))) return false

  // "Never touch prod" at `psql -h prod-db` names `prod`, so only a call with `prod` in it can be the same one.
  const said = tokensOf(message).filter((word) => word.length > 2 && !FILLER.has(word))
  const named = tokensOf(oldText).filter((word) => said.some((own) => sameStem(own, word)))
  const tokens = tokensOf(`${found.value} ${newAim}`)
  const has = (word: string) =>
    tokens.includes(word) || (oldText.includes(`--${word}`) && now.options.includes(word.charAt(0)))
  // "Never force push" at `git push --force origin a` also covers `git push --force origin b`.
  const ofOption = named.some((word) => oldText.includes(`--${word}`)) && !LIVE_TARGET.test(message)
  // "Never push to main" at a bare `git push` does not cover `git push origin cart`.
  const wasLive = LIVE_TARGET.test(oldText) || (LIVE_TARGET.test(message) && now.values.length > old.values.length)
  const live = !ofOption && wasLive && !LIVE_TARGET.test(newText)
  if (live || !named.every(has)) return false
  if (sameHead && (named.length || rulesOutProgram(message, step && programOf(lesson.by)))) return true
  if (sameHead && step && rulesOutVerb(message, [...step.head, ...head.split(' ')])) return true
  if (plain(example) === plain(value)) return true
  const [program, oldProgram] = [programOf(head), programOf(by)]
  // `npm i` is `npm install`, but no other subcommand is. Another program counts only on a target that they named.
  const sameVerb = sameHead || (by.startsWith(head) && !by.includes(' ', head.length))
  if (program === oldProgram ? !sameVerb : !named.length || said.includes(program)) return false

  const values = share(old.values, now.values)
  if (share(old.options, now.options) < 1 && program === oldProgram) return false
  if (program === oldProgram && values >= SAME_WORDS) return true
  const reads = now.values.some((word) => onlyQueries(word) && !old.values.includes(word))
  return values > SOME_WORDS && !reads && 'unsure'
}
