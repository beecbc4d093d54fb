export interface ShellWord {
  /** Without quotes or escapes. Expansions stay as written. */
  value: string
  /** As written. */
  text: string
  /** Holds an unquoted `*`, `?` or `[…]`. */
  glob: boolean
  /** Holds a variable or a substitution, so `value` is not what the program receives. */
  dynamic: boolean
  /** In `argv`, the command whose output it holds, where the line does not tell that output. */
  printedBy?: ShellCommand
}

export interface Span {
  pos: number
  end: number
}

/** A command of PowerShell or cmd, as its line has it. */
export interface Original extends Partial<Span> {
  text: string
  cmdlet?: string
  /** With its name. */
  words?: (ShellWord & Span)[]
}

export const MAX_NESTING = 32

/** One program that a command line would run. */
export interface ShellCommand {
  /** The program's name without its folder, after wrappers such as `sudo` are peeled off. Empty for a bare assignment. */
  program: string
  /** The program as written, such as `./scripts/build.sh`. */
  path: string
  args: ShellWord[]
  /**
   * The arguments as far as the line itself tells them: its own variables, loop values, braces and `$(echo …)` filled in.
   * What it does not tell stands in a dynamic word as `${NAME}`: `~` is `${HOME}`. See also the marks below.
   */
  argv: ShellWord[]
  /** The folder it runs in, written like a word of `argv`. It starts as `${PWD}`. */
  workdir: string
  /** The whole simple command as written, wrappers included. */
  text: string
  /** Assignments before the program. */
  env: Record<string, string>
  /** Its own, and those of the compound commands around it. `resolved` is the target as `argv` would have it. `fd` is the 2 of `2>`. */
  redirects: { operator: string; fd?: number; target: ShellWord; resolved: ShellWord }[]
  /** The text of a heredoc or here-string. */
  stdin?: string
  /** What it runs through, outermost first: `sudo`, `xargs`, `bash`, `ssh`… */
  wrappers: string[]
  /** It runs on another machine or in a container. */
  remote: boolean
  /** The arguments of the `cd` commands before it, in order. */
  directories: string[]
  /** How it follows the command before it. */
  joiner: ';' | '&&' | '||' | '|'
  pipedFrom?: ShellCommand
  /** The command in whose `$(…)` or `<(…)` it stands. */
  substitutedInto?: ShellCommand
  /** The command that finds the names which `xargs` or `find -exec` hand to this one. */
  fedBy?: ShellCommand
  /** Like `rm` in `for f in *; do [ -s $f ] || rm $f; done`, it may skip some of a loop's names. */
  guarded?: boolean
  /** The command that starts it, such as `npx`. Set by commands/launchers.ts, not by the parser. */
  launcher?: ShellCommand
  /** `ri a -r` is the cmdlet `Remove-Item`. `program` and `argv` are then those of its POSIX twin, `rm -r a`. */
  cmdlet?: string
  original?: Original
}

/** Which commands run after which, and on what condition. */
export type Flow =
  /** `substitutions` run before it. `scripts` are what it runs itself, as `bash -c` does. */
  | { kind: 'command'; command: ShellCommand; substitutions: Flow[]; scripts: Flow[] }
  | { kind: 'list'; items: Flow[]; subshell?: boolean }
  | { kind: 'chain'; items: Flow[]; operators: readonly ('&&' | '||')[] }
  | { kind: 'pipe'; items: Flow[]; negated: boolean }
  | { kind: 'if'; test: Flow; yes: Flow; no: Flow }
  /** It runs any number of times, or later: a loop's body, a `case`, a function, a job in the background. */
  | { kind: 'maybe'; items: Flow[]; background?: boolean }

export interface ShellScript {
  /** In the order they would start. Text that is only quoted holds none. */
  commands: ShellCommand[]
  /** Missing where the line could not be read to its end. */
  flow?: Flow
  /** A pipeline fails when any stage does, as in PowerShell. */
  pipefail?: boolean
  /** Why `commands` may be incomplete. */
  problem?: 'too-large' | 'too-deep' | 'syntax'
}

export const mark = (name: string): string => `\${${name}}`

/** The folder in which the line starts. */
export const START = mark('PWD')
/** The top of the repository, as `git rev-parse --show-toplevel` prints it. */
export const TOPLEVEL = mark('GIT_TOPLEVEL')
/** A name that comes from `fedBy`. */
export const FED = mark('FED_NAME')
/** Anything else that only running the line would tell. */
export const UNKNOWN = mark('?')
