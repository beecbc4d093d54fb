export interface ShellWord {
  /** Without quotes or escapes. Expansions stay as written. */
  value: string
  /** As written. */
  text: string
  /** Holds an unquoted `*`, `?` or `[…]`. */
  glob: boolean
  /** Holds a variable or a substitution, so `value` is not what the program receives. */
  dynamic: boolean
}

/** One program that a command line would run. */
export interface ShellCommand {
  /** The program's name without its folder, after wrappers such as `sudo` are peeled off. Empty for a bare assignment. */
  program: string
  /** The program as written, such as `./scripts/build.sh`. */
  path: string
  args: ShellWord[]
  /** The whole simple command as written, wrappers included. */
  text: string
  /** Assignments before the program. */
  env: Record<string, string>
  redirects: { operator: string; target: ShellWord }[]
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
}

export interface ShellScript {
  /** In the order they would start. Text that is only quoted holds none. */
  commands: ShellCommand[]
  /** Why `commands` may be incomplete. */
  problem?: 'too-large' | 'too-deep' | 'syntax'
}
