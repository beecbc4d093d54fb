// A cure that was learned for `npm test` holds for the `npx vitest run` that the script stands for, and the other way round.
import { taskOf } from '../../commands/declared-scripts.js'
import type { ShellCommand } from '../../commands/shell/command.js'
import { otherSpellings, typedWords } from '../../commands/spellings.js'
import type { Call } from '../../toolcall/call.js'
import { commandOf } from '../../toolcall/parameters.js'
import type { LearnedState, Probes } from '../lessons/learned-state.js'
import { editsOf, type Match } from '../lessons/lesson-fields.js'
import { workedSince } from '../lessons/successes.js'
import type { ParsedCall } from '../parts/parsed-call.js'
import { type Step, stepsOf } from '../parts/steps.js'
import { hasEdit, startsOtherwise } from './edits.js'
import { spliced } from './splices.js'
import { placeStep } from './typed-step.js'

const MAX_RESPELLINGS = 12

/** A call in which one step is spelt in another way. `at` counts the steps before it, and `typed` is that step as it was. */
export interface Respelling {
  call: Call
  at: number
  typed: ShellCommand
}

export function respellings(call: Call, { readText }: Probes, steps = stepsOf(call)): Respelling[] {
  const source = call.tool === 'Bash' ? commandOf(call) : undefined
  const found: Respelling[] = []
  for (const [at, step] of steps.entries()) {
    if (source === undefined || found.length >= MAX_RESPELLINGS) break
    const texts = otherSpellings(step.command, () => readText?.(`${step.folder}/package.json`))
    const words = (texts.length > 0 && placeStep({ call }, step)?.words) || []
    const span = { pos: words[0]?.pos ?? 0, end: words.at(-1)?.end ?? 0 }
    // A redirection among its words would be lost.
    if (source.slice(span.pos, span.end) !== typedWords(step.command).join(' ')) continue
    for (const text of texts) {
      const parameters = { ...call.parameters, command: spliced(source, [{ ...span, text }]) }
      found.push({ call: { ...call, parameters }, at, typed: step.command })
    }
  }
  return found
}

/** Whether a lesson about the other spelling of a step holds for it as it was typed. */
export function carriesOver(learned: LearnedState, { lesson }: Match, { call, parts }: ParsedCall, step?: Step) {
  const edits = editsOf(lesson)
  const isOfCheck = lesson.reach !== undefined || lesson.kind === 'unknown-option'
  // A hook goes by the words, and a fault in how a check is started may be what this spelling avoids.
  if (!isOfCheck || lesson.kind === 'blocked' || !edits.length || startsOtherwise(edits)) return false
  // Another folder has other scripts.
  if (hasEdit(edits, 'folder')) return false
  // A spelling that has worked since is spared, unless the cure is a first step, which the disk decides.
  const form = parts.find((found) => found.type === 'form' && found.step === step)
  return hasEdit(edits, 'first') || !workedSince(learned, call.project, form?.key ?? '', lesson)
}

/** The input of a corrected call in the spelling that the agent chose, where there is one. */
export function spelledBack({ call, at, typed }: Respelling, parameters: Call['parameters'], probes: Probes) {
  const steps = stepsOf({ ...call, parameters })
  // A cure adds steps only in front.
  const moved = at + steps.length - stepsOf(call).length
  // Two scripts may run the same check, and only the one that was typed is meant.
  const startOf = (command?: ShellCommand) => command && `${command.path} ${taskOf(command)?.name}`
  const isBack = (one: Respelling) => one.at === moved && startOf(stepsOf(one.call)[moved]?.command) === startOf(typed)
  return respellings({ ...call, parameters }, probes, steps).find(isBack)?.call.parameters
}
