// What someone else's hook is against, as far as its words tell.
import { rivalsOf } from '../../commands/programs.js'
import { hasTag, hookAsksFor, hookRulesOut } from '../../observer/errors/index.js'
import { commandOf } from '../../toolcall/parameters.js'
import { STYLES } from '../parts/line-parts.js'
import { ofType, type ParsedCall } from '../parts/parsed-call.js'
import type { FoundPart } from '../parts/part.js'
import type { Step } from '../parts/steps.js'
import type { LearnedState } from './learned-state.js'
import { mentions, untriedParts } from './mentions.js'

/** `yarn` in "this project uses yarn", for `npm`. */
export const rivalAskedFor = (message: string, program: string): string | undefined =>
  rivalsOf(program).find((rival) => hookAsksFor(message, rival) && !hookRulesOut(message, rival))

/** `grep` for "use rg instead of grep", `git -C` for "git -C is not allowed", a pipe for "do not pipe to tail". */
export function partRuledOut(learned: LearnedState, parsed: ParsedCall, message: string, step?: Step) {
  const line = commandOf(parsed.call) ?? ''
  // Words that repeat the call mention every part of it.
  const says = (words: string) => !(line && message.includes(line.slice(0, 60))) && mentions(message, words)
  const isRuledOut = ({ value, step: own }: FoundPart) =>
    !own?.command.pipedFrom && (mentions(message, value) ? hookRulesOut(message, value) : rivalAskedFor(message, value))
  const isLead = ({ value, step: own }: FoundPart) =>
    value.includes(' ') && says(value) && !says(own?.head.join(' ') ?? '')
  const style = STYLES.filter(({ tag }) => hasTag(message, tag) && !mentions(message, step?.command.program ?? ''))
  return (
    untriedParts(learned, parsed, step, ['option']).find((found) =>
      says(`${found.step?.head.at(-1)} ${found.value}`),
    ) ??
    ofType(parsed, 'style').find((found) => found.step && says(found.value)) ??
    ofType(parsed, 'program', 'command', 'tool').findLast(isRuledOut) ??
    untriedParts(learned, parsed, step, ['command']).find(isLead) ??
    ofType(parsed, 'style').find(({ value }) => style.some(({ name }) => name === value)) ??
    (line ? undefined : untriedParts(learned, parsed, undefined, ['host'])[0])
  )
}
