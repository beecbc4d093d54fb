import { optionMeans } from '../../commands/step-traits.js'
import { addressOf } from '../../commands/targets.js'
import { hasTag, wordCalledWrong } from '../../observer/errors/index.js'
import { fingerprint, remember } from '../../toolcall/bounded.js'
import type { Cause } from '../../toolcall/observation.js'
import { ofType, type ParsedCall } from '../parts/parsed-call.js'
import { type FoundPart, identifiersIn, type Part, part, termOwner } from '../parts/part.js'
import { surplusOwner, surplusParts } from '../parts/step-parts.js'
import type { Step } from '../parts/steps.js'
import type { LearnedState } from './learned-state.js'
import { workedAt } from './successes.js'

const MAX_TERM_OWNERS = 500

export function mentions(message: string, word: string): boolean {
  const at = word.length < 3 || /^[\d.]+$|^(?:true|false)$/.test(word) ? -1 : message.indexOf(word)
  return at >= 0 && !/[\w/-]/.test(message[at - 1] ?? '') && !/[\w/-]/.test(message[at + word.length] ?? '')
}

/** The options, arguments, parameters and hosts of a call, or of its step at fault, that have never worked here. */
export const untriedParts = (
  learned: LearnedState,
  parsed: ParsedCall,
  step?: Step,
  types: Part['type'][] = ['host', 'option', 'parameter', 'argument'],
): FoundPart[] =>
  ofType(parsed, ...types).filter(
    (found) => (!step || found.step === step) && workedAt(learned, parsed.call.project, found.key) === undefined,
  )

/** What an error of no known kind names: a part that has never worked here, or a word that it quotes from one. */
export function partMentioned(
  learned: LearnedState,
  parsed: ParsedCall,
  message: string,
  step?: Step,
): FoundPart | undefined {
  // "Command failed: frob sync --fast" repeats every word of the call, and so singles out none.
  if (parsed.steps.some(({ command }) => command.args.length > 0 && message.includes(command.text))) return undefined
  const untried = untriedParts(learned, parsed, step)
  // A revision that is unknown now may be there after the next fetch.
  const wrong = hasTag(message, 'calls-it-wrong') && !hasTag(message, 'unknown-revision')
  const turnedAway = hasTag(message, 'forbidden')
  const named =
    untried.find(
      ({ type, word = '' }) =>
        (type === 'host' && turnedAway) ||
        (type === 'parameter' && hasTag(message, 'not-found') && addressOf(word)) ||
        ((type !== 'argument' || wrong) && mentions(message, word)),
    ) ??
    untried.find(
      ({ type, value }) =>
        type === 'parameter' &&
        /[A-Z_]/.test(value.split('=', 1)[0] ?? '') &&
        mentions(message, value.split('=', 1)[0] ?? ''),
    )
  const term = wordCalledWrong(message)
  if (named || !term || !wrong) return named
  const holder = untried.find(({ word = '' }) => identifiersIn(word).includes(term))
  if (!holder) return undefined
  remember(learned.termOwners, termOwner(holder), true, MAX_TERM_OWNERS)
  return { ...part('term', termOwner(holder), term), step: holder.step }
}

/** An operand that is called unexpected stands in the wrong place, and may be fine in another call. */
export function surplusWord(learned: LearnedState, { word, step }: FoundPart): FoundPart | undefined {
  const found = step && surplusParts({ has: () => true }, [step]).findLast((one) => one.word === word)
  if (step && found) remember(learned.termOwners, surplusOwner(step), true, MAX_TERM_OWNERS)
  return found
}

/** `accept` in `cargo insta accept -p`, if the usage names it or the option has worked beside another such word. */
export function furtherVerb(
  learned: LearnedState,
  parsed: ParsedCall,
  { step, key }: FoundPart,
  output: string,
): number[] | undefined {
  const [verb = '', next = ''] = step && step.head.length > 2 ? step.words : (step?.words.slice(0, 1) ?? [])
  const isPlain = (word: string) => /^[a-z][a-z-]+$/.test(word)
  const isVerb =
    isPlain(verb) &&
    (output.includes(`${step?.head.at(-1)} ${verb} [`) || workedAt(learned, parsed.call.project, key) !== undefined)
  // Two plain words in a row go on with the command: `az postgres server firewall-rule list`.
  const verbs = isPlain(verb) && isPlain(next) ? [verb, next] : isVerb ? [verb] : []
  const found = ofType(parsed, 'argument').filter((one) => one.step === step && verbs.includes(one.word ?? ''))
  return found.length ? found.map((one) => fingerprint(one.key)) : undefined
}

/** The word that the observer found to be called wrong. `core` is wrong in `cargo test -p core`, and fine in `cargo test core`. */
export function wordFaulted(
  learned: LearnedState,
  parsed: ParsedCall,
  { subject }: Cause,
): { part: FoundPart; alsoNeeds?: number[] } | undefined {
  const found = untriedParts(learned, parsed, undefined, ['argument', 'command']).find(
    ({ type, word, step }) =>
      subject !== undefined && (word === subject || (type === 'command' && step?.command.path === subject)),
  )
  if (!found) return undefined
  const words = found.step?.words ?? []
  const leading = found.after ?? words[words.indexOf(found.word ?? '') - 1]
  const option = ofType(parsed, 'option').find(
    ({ step, value }) => step === found.step && value === leading && !optionMeans(value, 'takesNoValue'),
  )
  return { part: found, alsoNeeds: option && [fingerprint(option.key)] }
}
