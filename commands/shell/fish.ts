// An agent that is told the person's shell is fish writes fish, though its calls run in bash or zsh.
import type { ShellScript } from './command.js'

/** The `end` of a block, or a substitution without its `$`: `set sha (git rev-parse HEAD)`, `for i in (seq 3)`. */
const UNREADABLE_TO_SH = /[;\n][ \t]*end[ \t]*(?:$|[;\n|])|(?:\bset (?:-\w+ )?\w+|\bfor \w+ in| --[\w-]+) \([a-z]+ /

export const isFishKeyword = (word: string): boolean => /^(?:and|or|end)$/.test(word)

/** Whether a line for a POSIX shell is written in fish's syntax. A heredoc may hold any language. */
export const isWrittenInFish = (source: string, { commands, problem }: ShellScript): boolean =>
  commands.some(({ path, remote, wrappers }) => isFishKeyword(path) && !remote && !wrappers.length) ||
  (problem === 'syntax' && !/<<|\bfish\b/.test(source) && UNREADABLE_TO_SH.test(source))
