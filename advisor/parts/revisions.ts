import { gitOf, mayNameRevisions, takesRevisions } from '../../commands/git.js'
import { hasStepTrait, isDefaultBranch } from '../../commands/step-traits.js'
import { hasTag } from '../../observer/errors/index.js'
import { type FoundPart, part } from './part.js'
import type { Step } from './steps.js'

/** In `git log --grep master`, the name is only a word. */
/** `master` in `git diff master...HEAD` or `master~2`. Any other name that is unknown now may come with the next fetch. */
export function revisionParts({ command, head: [program = '', verb = ''], words }: Step): FoundPart[] {
  const git = gitOf(command)
  if (!git || !takesRevisions(verb) || command.remote || command.directories.length) return []
  const operands = mayNameRevisions(git, words)
  const remote = hasStepTrait([program, verb], 'namesRemoteBranches') ? `${operands[0]}/` : ''
  return operands.flatMap((word) =>
    word
      .split(/\.{2,3}/)
      .map((end) => remote + end.replace(/[~^:].*/, ''))
      .filter(isDefaultBranch)
      .map((name) => part('revision', program, name, word)),
  )
}

/** The default branch that git says is not there. In a range, the other end has to be beyond doubt. */
export function revisionNamed(parts: FoundPart[], message: string): FoundPart | undefined {
  if (!hasTag(message, 'unknown-revision')) return undefined
  const said = message.split(/[\s']/)
  return parts.find(
    ({ type, word = '' }) =>
      type === 'revision' && said.includes(word) && /^(?:HEAD\.{2,3})?[\w/]+(?:\.{2,3}(?:HEAD)?)?$/.test(word),
  )
}
