import { gitOf } from './git.js'
import { unlaunched } from './launchers.js'
import { type Options, readOptions, valuesOf } from './options.js'
import { inputOf } from './output.js'
import type { ShellCommand } from './shell/command.js'

export interface Message {
  kind: 'commit' | 'pull-request'
  /** As far as the line holds it, with a blank line between its pieces. A title comes first. */
  text: string
  /** The files that hold the rest. */
  files: string[]
}

/** The options that give a pull request's text, and those that name a file with it. */
export const PULL_REQUESTS: [head: RegExp, texts: string, files: string, example: string][] = [
  [/^gh pr (create|new|edit)$/, '-t --title -b --body', '-F --body-file', 'gh pr create -t Title --body Body'],
  [/^gh pr merge$/, '-t --subject -b --body', '-F --body-file', 'gh pr merge 7 -t Title -b Body'],
  [/^glab mr (create|new|update)$/, '-t --title -d --description', '', 'glab mr create -t Title -d Body'],
]

function messageIn(kind: Message['kind'], command: ShellCommand, texts: string[], files: string[]): Message {
  const isStdin = (file: string) => file === '-' || file === '/dev/stdin'
  const piped = files.some(isStdin) ? [inputOf(command)?.value ?? ''] : []
  return { kind, text: [...piped, ...texts].join('\n\n').trim(), files: files.filter((file) => !isStdin(file)) }
}

const given = (options: Options, names: string) => valuesOf(options.values(...names.split(' ')))

/** The message that a command gives to a commit or a pull request. */
export function messageOf(written: ShellCommand): Message | undefined {
  const command = unlaunched(written)
  const git = gitOf(command)
  if (git?.verb === 'commit' || git?.verb === 'merge') {
    const texts = [...given(git.options, '-m --message'), ...given(git.options, '--trailer')]
    return messageIn('commit', command, texts, given(git.options, '-F --file'))
  }
  const { operands } = readOptions(command.argv, { valued: '-R --repo' })
  const head = [command.program, ...valuesOf(operands.slice(0, 2))].join(' ')
  const [, texts, files = ''] = PULL_REQUESTS.find(([pattern]) => pattern.test(head)) ?? []
  if (!texts) return undefined
  const options = readOptions(command.argv, { valued: `${texts} ${files}` })
  const pieces = texts.split(' ').flatMap((name) => given(options, name))
  return messageIn('pull-request', command, pieces, given(options, files))
}
