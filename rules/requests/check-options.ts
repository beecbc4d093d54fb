import type { GivenCheck } from '../../toolcall/instruction.js'

/** The options of `advisor rules add` that give a check. Each can be given more than once. */
export const CHECK_OPTIONS: Record<keyof GivenCheck, [value: string, help: string]> = {
  forbid_command: ['pattern', "stop such a command, as in 'npm install *'"],
  forbid_path: ['glob', "stop writing there, as in 'db/snapshots/' or '*.lock'"],
  forbid_text: ['regex', "stop an edit or write that adds such text, as in 'console\\.log\\('"],
  in: ['glob', "limit --forbid-text to these files, as in 'src/**/*.{ts,tsx}'"],
  forbid_message: ['regex', 'stop a commit or pull request with such a message'],
  require_message: ['regex', 'stop a commit whose message does not match'],
  before: ['pattern', "pause such a command once in a session with the rule's text, or with --require:"],
  require: ['pattern', 'stop --before unless this command has passed since the last edit'],
}
