import { hasTag } from '../../observer/errors/index.js'
import { type FoundPart, part } from './part.js'
import type { Step } from './steps.js'

/** Agents guess these names. Any other revision that is unknown now may be there after the next fetch. */
const DEFAULT_BRANCH = /^(?:(?:origin|upstream)\/)?(?:main|master|develop|trunk)$/
const TAKES_REVISIONS =
  /^(?:diff|log|show|rev-parse|rev-list|merge-base|checkout|switch|branch|merge|rebase|reset|push|pull|fetch)$/

/** The default branches that a git command names, also as one end of a range or before `~2` and `:file`. */
export function revisionParts({ command, head: [program, verb = ''], words }: Step): FoundPart[] {
  if (program !== 'git' || !TAKES_REVISIONS.test(verb) || command.remote || command.directories.length) return []
  const operands = words
    .slice(0, words.includes('--') ? words.indexOf('--') : undefined)
    .filter((word) => word[0] !== '-')
  const remote = /^(?:pull|fetch)$/.test(verb) ? `${operands[0]}/` : ''
  return operands.flatMap((word) =>
    word
      .split(/\.{2,3}/)
      .map((end) => remote + end.replace(/[~^:].*/, ''))
      .filter((name) => DEFAULT_BRANCH.test(name))
      .map((name) => part('revision', 'git', name, word)),
  )
}

export const createsBranch = ({ head, words }: Step): boolean =>
  head[1] === 'branch' || (/^(?:checkout|switch)$/.test(head[1] ?? '') && words.some((word) => /^-[bBcC]$/.test(word)))

/** The default branch that git says is not there. In a range, the other end has to be beyond doubt. */
export function revisionNamed(parts: FoundPart[], message: string): FoundPart | undefined {
  if (!hasTag(message, 'unknown-revision')) return undefined
  const said = message.split(/[\s']/)
  return parts.find(
    ({ type, word = '' }) =>
      type === 'revision' && said.includes(word) && /^(?:HEAD\.{2,3})?[\w/]+(?:\.{2,3}(?:HEAD)?)?$/.test(word),
  )
}
