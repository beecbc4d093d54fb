// How a line of another shell is read as Bash, and still shown and edited as it was written.
import type { Command } from 'unbash'
import type { Original, ShellCommand } from './command.js'

export type SimpleCommand = Pick<Command, 'type' | 'pos' | 'end' | 'name' | 'args' | 'redirects' | 'prefix'>

export interface Translation {
  /** Each command starts with `TAG=n`, where `n` is its place in `originals`. */
  bash: string
  originals: Original[]
}

const TAG = '__original'

export const tagged = (bash: string, original: Original, originals: Original[]): string =>
  `${TAG}=${originals.push(original) - 1} ${bash}`

/** Splits a translated command into itself and its original. */
export function untagged(node: Command, originals?: Original[]): [SimpleCommand, Original?] {
  const [tag, ...prefix] = node.prefix
  if (!originals || tag?.type !== 'Assignment' || tag.name !== TAG) return [node]
  const { type, pos, end, name, args, redirects } = node
  return [{ type, pos, end, name, args, redirects, prefix }, originals[Number(tag.text.slice(TAG.length + 1))]]
}

/** Puts back what is "as written" in a command. `argv` keeps the translation. */
export function restore(command: ShellCommand, original: Original): void {
  const { text, cmdlet, words } = original
  // `npm.cmd` is `npm`.
  Object.assign(command, { text, cmdlet, original, program: command.program.replace(/\.(cmd|bat|exe)$/i, '') })
  // What `echo` prints is read from its words, in Bash's terms.
  if (!words || command.program === 'echo') return
  if (cmdlet) Object.assign(command, { path: words[0]?.value, args: words.slice(1) })
  else if (command.args.length < words.length) command.args = words.slice(words.length - command.args.length)
}
