import type { Instruction } from '../../toolcall/instruction.js'
import { quoted } from '../../toolcall/quote.js'

const LEADS = {
  prompt: 'If the user has just stated a rule or preference that should outlast this task',
  refusal: "If the user's reason for refusing is a rule that should outlast this task",
  edit: 'If you have just written down a rule of the user that a check could enforce',
}
export type Occasion = keyof typeof LEADS

const CHECKS = [
  "never X: --forbid-command 'npm install *' [--unless PATTERN] | --forbid-text REGEX [--in GLOB] | --forbid-message REGEX",
  "ask before X: --ask --forbid-command 'git push *'",
  "never edit by hand: --forbid-path 'gen/', with the command that generates it as --allows",
  "run X before finishing, or before Y: --before-finish --require 'make lint' [--in GLOB] | --before 'git push *' --require 'make test'",
  "when you touch these files: --in 'db/schema.sql'",
]

/** Offers the model the command that records a rule. It quotes nothing of the prompt. */
export const noteFor = (occasion: Occasion, command: string): string =>
  [
    `advisor: ${LEADS[occasion]}, record it in one sentence, and they will be asked to confirm. Otherwise carry on, and do not mention this.`,
    `${command} rules add 'THE RULE' CHECK --stops EXAMPLE --allows EXAMPLE [--global]`,
    ...CHECKS.map((check) => `- ${check}`),
    "An example is a command or 'PATH: TEXT'. If no check fits, give --no-check and no examples. More: rules add --help",
  ].join('\n')

export const repeatNote = ({ id, text }: Instruction, command: string): string =>
  `advisor: The user seems to be repeating their standing rule ${id}, which is already in force: ${quoted(text, 400)}. Keep to it, and do not record it again.\nOnly if they mean something new: ${command} rules add --help`
