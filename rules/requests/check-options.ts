import type { GivenCheck } from '../../toolcall/instruction.js'

type Flag = 'before_finish' | 'ask'

/** The options of `advisor rules add` that give a check's patterns. Each can be given more than once. */
export const CHECK_OPTIONS: Record<Exclude<keyof GivenCheck, Flag>, [value: string, help: string]> = {
  forbid_command: ['pattern', "stop such a command, as in 'npm install *'"],
  forbid_path: ['glob', "stop writing or removing there, as in 'db/snapshots/' or '*.lock'"],
  forbid_text: ['regex', "stop an edit or write that adds such text, as in 'console\\.log\\('"],
  require_text: ['regex', 'stop a new file of --in whose text does not match'],
  in: ['glob', "limit a check on text or on a step to these files, as in 'src/**/*.{ts,tsx}'"],
  forbid_message: ['regex', 'stop a commit or pull request with such a message'],
  require_message: ['regex', 'stop a commit, or with --on pr a pull request, whose message does not match'],
  before: ['pattern', "pause such a command once in a session with the rule's text, or until --require"],
  require: ['pattern', 'the command that has to pass after the last edit, for --before or --before-finish'],
  unless: ['pattern', 'let through what also matches this command pattern, glob or regex'],
  on: ['what', 'commit or pr for a message; create, edit, delete or read for a path'],
}

export const CHECK_FLAGS: Record<Flag, string> = {
  before_finish: 'send back a turn that changed files, once, unless --require has passed since',
  ask: 'ask the user each time, in place of denying',
}
