import { gitOf } from '../../commands/git.js'
import { headOf, wordsOf } from '../../commands/head.js'
import { locate } from '../../toolcall/locate.js'
import { type ParsedCall, parseCall } from '../parts/parsed-call.js'
import type { FoundPart } from '../parts/part.js'
import type { Step } from '../parts/steps.js'
import type { LearnedState } from './learned-state.js'
import { lessonId } from './lesson.js'
import type { Lesson } from './lesson-fields.js'

const hasGitGlobals = ({ command }: Step): boolean =>
  gitOf(command) !== undefined && command.args[0]?.value.startsWith('-') === true

/** Release 0.1.0 read `git --no-pager -C sub log` as `git sub`, and followed `-C` only as the first argument. */
function asReleased(step: Step, cwd = '.'): Step {
  if (!hasGitGlobals(step)) return step
  const { command } = step
  const values = command.args.map(({ value }) => value)
  let start = 0
  while (/^-[Cc]$/.test(values[start] ?? '')) start += 2
  const verb = values.slice(start).find((value) => !value.startsWith('-')) ?? ''
  const head = headOf({ ...command, args: command.args.slice(Math.max(0, values.indexOf(verb))) })
  const moves = [...command.directories.slice(-8), ...(values[0] === '-C' ? values.slice(1, 2) : [])]
  const folder = moves.reduce((from, next) => locate(next, from), locate(cwd))
  return { ...step, head, words: wordsOf(command, head), folder }
}

/** Keeps a mute or a flag working that names the id which an earlier release gave this lesson. */
export function noteFormerId(
  learned: LearnedState,
  lesson: Lesson,
  found: FoundPart,
  { call, steps, parts }: ParsedCall,
): void {
  // Release 0.1.0 blamed the step for most blocks whose cause is now read from the hook's words or command.
  const own =
    /^(?:branch|program)$/.test(found.type) && parts.find(({ type, step }) => type === 'step' && step === found.step)
  if (own && lesson.kind === 'blocked') learned.aliases.set(lessonId(lesson.scope, own.key), lesson.id)
  if (!steps.some(hasGitGlobals)) return
  const old = parseCall(
    learned,
    call,
    steps.map((step) => asReleased(step, call.cwd)),
  )
  const former = old.parts.find(
    ({ type, word, step }) =>
      type === found.type && word === found.word && (type === 'call' || step?.command === found.step?.command),
  )
  // With the wrong subcommand in view, it may have blamed a part of another type, which no longer exists.
  const isGone = ({ key, step }: FoundPart) =>
    step?.command === found.step?.command && !parts.some((now) => now.key === key)
  for (const { key } of former ? [former] : old.parts.filter(isGone))
    if (key !== found.key) learned.aliases.set(lessonId(lesson.scope, key), lesson.id)
}
