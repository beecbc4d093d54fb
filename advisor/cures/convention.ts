// What a hook wants of a commit's message or of its branch.
import {
  ABOUT_MESSAGES,
  branchAfter,
  TRAIT_WORDS,
  traitsOfBranch,
  traitsOfMessage,
} from '../../commands/commit-traits.js'
import { isDefaultBranch } from '../../commands/step-traits.js'
import { hasTag } from '../../observer/errors/index.js'
import { mentions } from '../lessons/mentions.js'
import type { ParsedCall } from '../parts/parsed-call.js'
import type { Step } from '../parts/steps.js'
import type { Convention, Failed } from './cure.js'

const THE_BRANCH = 'the branch '

export function traitsOf({ call, steps }: ParsedCall, step: Step): string[] {
  const commands = steps.slice(0, steps.indexOf(step) + 1).map(({ command }) => command)
  const branch = branchAfter(commands, call.branch)
  return [...(traitsOfMessage(step.command) ?? []), ...(branch ? traitsOfBranch(branch) : [])]
}

export const isAboutBranch = (trait: string): boolean => trait.includes('branch')

/** `git commit --amend --no-edit` shows its branch, and not its message. */
const canTell = (traits: string[], trait: string): boolean =>
  traits.some((one) => isAboutBranch(one) === isAboutBranch(trait))

export function breaksConvention({ trait, wanted }: Convention, parsed: ParsedCall, step: Step): boolean {
  const traits = traitsOf(parsed, step)
  return canTell(traits, trait) && traits.includes(trait) !== wanted
}

/** A hook wants a kind of thing, such as a ticket. It forbids one thing, such as `the branch main`, or a trailer. */
function changes(old: string[], now: string[]): Convention[] {
  const isOneThing = (trait: string) => /^the |\/ in/.test(trait)
  const gained = now.filter((trait) => !old.includes(trait) && !isOneThing(trait) && canTell(old, trait))
  const lost = old.filter((trait) => !now.includes(trait) && (isOneThing(trait) || /trailer|full stop/.test(trait)))
  return [...gained.map((trait) => ({ trait, wanted: true })), ...lost.map((trait) => ({ trait, wanted: false }))]
}

/** "Bad name: add-tax" is not against that one branch, and "at most 50" is no limit of 72. */
function agreesWith(said: string, trait: string): boolean {
  if (trait.includes('at most')) return said.includes(trait.replace(/\D/g, '')) || !/\b\d{2,3}\b/.test(said)
  if (!trait.startsWith(THE_BRANCH)) return true
  const name = trait.slice(THE_BRANCH.length)
  const isMeant = mentions(said, name) || (isDefaultBranch(name) && /\bbranch\b/.test(said))
  return (isMeant && !/nam(?:e|ing)/i.test(said)) || /protected/i.test(said)
}

/** Finds what a hook wanted, by comparing the refused message or branch with the accepted one. A change that it names goes first. */
export function conventionOf({ attempt, steps }: Failed, now: string[]): Convention | undefined {
  const { traits, error, lines, state, kind } = attempt
  if (!traits.length || !now.length || state === 'timeout') return undefined
  const said = [error, ...(lines.length <= 6 ? lines : [])].join(' ')
  const changed = changes(traits, now).filter(({ trait }) => agreesWith(said, trait))
  // "ruff format failed" and "type check failed" are about the code.
  for (const [traitWords, hookWords] of ABOUT_MESSAGES.test(said) || !steps.length ? TRAIT_WORDS : []) {
    const named = hookWords.test(said) && changed.find(({ trait }) => traitWords.test(trait))
    if (named) return named
  }
  const isAlone = !steps.length && kind !== 'finding' && lines.length <= 3 && !hasTag(error, 'git-hook')
  return isAlone ? changed.find(({ trait, wanted }) => wanted && /ticket|a type|trailer/.test(trait)) : undefined
}
