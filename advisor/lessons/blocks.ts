// What someone else's hook is against, as far as its words tell.
import { rivalsOf, writesFile } from '../../commands/programs.js'
import { hasStepTrait } from '../../commands/step-traits.js'
import {
  hasTag,
  hookAsksFor,
  hookRulesOut,
  hookRulesOutToo,
  hookSpeaksOf,
  hookSpeaksOfAll,
} from '../../observer/errors/index.js'
import { commandOf } from '../../toolcall/parameters.js'
import { interpretsScript } from '../parts/context-parts.js'
import { STYLES } from '../parts/line-parts.js'
import { ofType, type ParsedCall } from '../parts/parsed-call.js'
import type { FoundPart } from '../parts/part.js'
import type { Step } from '../parts/steps.js'
import type { LearnedState } from './learned-state.js'
import { mentions, untriedParts } from './mentions.js'

/** `yarn` in "this project uses yarn", for `npm`. */
export const rivalAskedFor = (message: string, program: string): string | undefined =>
  rivalsOf(program).find((rival) => hookAsksFor(message, rival) && !hookRulesOut(message, rival))

/**
 * However it is worded, a message that names a program, none of its arguments and another way is about that program. One
 * with subcommands has too many uses for that, unless the other way is its rival.
 */
function isSpokenOf({ value, step }: FoundPart, message: string): boolean {
  if (!step || step.command.pipedFrom || hasStepTrait(step.head, 'changesFolder') || !hookSpeaksOf(message, value))
    return false
  const isOffered = (rival: string) => mentions(message, rival) && !hookRulesOutToo(message, value, rival)
  if (step.head.length > 1 && !interpretsScript(step)) return rivalsOf(value).some(isOffered)
  return (
    // "Use the Write tool, not echo/cat" is against `cat > a`, and not `cat a`.
    !writesFile(step.command) &&
    hookSpeaksOfAll(message, value) &&
    hasTag(message, 'offers-a-way') &&
    !step.words.some((word) => word.length > 1 && message.includes(word))
  )
}

/** `grep` for "use rg instead of grep", `git -C` for "git -C is not allowed", a pipe for "do not pipe to tail". */
export function partRuledOut(learned: LearnedState, parsed: ParsedCall, message: string, step?: Step) {
  const line = commandOf(parsed.call) ?? ''
  // Words that repeat the call mention every part of it.
  const says = (words: string) => !(line && message.includes(line.slice(0, 60))) && mentions(message, words)
  const isRuledOut = ({ value, step: own }: FoundPart) =>
    !own?.command.pipedFrom && (mentions(message, value) ? hookRulesOut(message, value) : rivalAskedFor(message, value))
  const isLead = ({ value, step: own }: FoundPart) =>
    value.includes(' ') && says(value) && !says(own?.head.join(' ') ?? '') && !hookAsksFor(message, value)
  const [host] = line ? [] : untriedParts(learned, parsed, undefined, ['host'])
  const style = STYLES.filter(({ tag }) => hasTag(message, tag) && !mentions(message, step?.command.program ?? ''))
  // "Use gh for GitHub, not WebFetch" is about github.com.
  if (host && hookSpeaksOf(message, host.value.split('.').at(-2) ?? host.value)) return host
  return (
    untriedParts(learned, parsed, step, ['option']).find((found) =>
      says(`${found.step?.head.at(-1)} ${found.value}`),
    ) ??
    ofType(parsed, 'style').find((found) => found.step && says(found.value)) ??
    ofType(parsed, 'program', 'command', 'tool').findLast(isRuledOut) ??
    untriedParts(learned, parsed, step, ['command']).find(isLead) ??
    ofType(parsed, 'style').find(({ value }) => style.some(({ name }) => name === value)) ??
    ofType(parsed, 'program').find((found) => isSpokenOf(found, message)) ??
    host
  )
}
