import type { Instruction } from '../../toolcall/instruction.js'
import { quoted } from '../../toolcall/quote.js'

const LEADS = {
  prompt: 'If the user has just stated a rule or preference that should outlast this task',
  refusal: "If the user's reason for refusing is a rule that should outlast this task",
  edit: 'If you have just written down a rule of the user that a check could enforce',
}
export type Occasion = keyof typeof LEADS

const CHECKS =
  "--forbid-command 'npm install *' | --forbid-path 'dist/' | --forbid-text REGEX [--in GLOB] | --forbid-message REGEX | --before 'git push *' [--require 'make test']"

/** Offers the model the command that records a rule. It quotes nothing of the prompt. */
export const noteFor = (occasion: Occasion, command: string): string =>
  [
    `advisor: ${LEADS[occasion]}, record it in one sentence, and they will be asked to confirm. Otherwise carry on, and do not mention this.`,
    `${command} rules add 'THE RULE' [CHECK] [--global]`,
    `CHECK, if one fits: ${CHECKS}`,
  ].join('\n')

export const repeatNote = ({ id, text }: Instruction, command: string): string =>
  `advisor: The user seems to be repeating their standing rule ${id}, which is already in force: ${quoted(text, 400)}. Keep to it, and do not record it again.\nOnly if they mean something new: ${command} rules add --help`
