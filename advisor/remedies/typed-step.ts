import { hasTrait } from '../../commands/programs.js'
import { parseShell } from '../../commands/shell/parse.js'
import { type PlacedCommand, placeCommand } from '../../commands/shell/spans.js'
import { commandOf } from '../../toolcall/parameters.js'
import type { ParsedCall } from '../parts/parsed-call.js'
import type { Step } from '../parts/steps.js'
import type { TypedStep } from './remedy.js'

const MAX_WORDS = 40
export const MAX_WORD_LENGTH = 200

export const isOption = (word: string): boolean => /^-./.test(word)

export const optionName = (word: string): string => word.split('=', 1)[0] ?? ''

/** Where a step stands in its line, or in `written`: the same line before secrets were taken out of it. */
export function placeStep({ call }: ParsedCall, { command }: Step, written?: string): PlacedCommand | undefined {
  const source = commandOf(call)
  if (source === undefined || command.remote || call.tool !== 'Bash') return undefined
  const { commands } = parseShell(source)
  const index = commands.indexOf(command)
  const own = parseShell(written ?? source).commands
  const isSameLine = own.length === commands.length && own[index]?.path === command.path
  return isSameLine ? placeCommand(written ?? source, index) : undefined
}

/** The steps before one that change its shell: `source .venv/bin/activate`, `export CI=1`, `set -a`. */
export const setupOf = ({ steps }: ParsedCall, step: Step): string[] =>
  steps
    .slice(0, steps.indexOf(step))
    .filter(({ command }) => !command.substitutedInto)
    .filter(({ command }) => hasTrait(command.program, 'setsUpShell') || /^set [-+]a$/.test(command.text))
    .map(({ command }) => command.text)

export function typedStep(parsed: ParsedCall, step: Step, placed = placeStep(parsed, step)): TypedStep | undefined {
  if (!placed || placed.words.length > MAX_WORDS) return undefined
  const words = placed.words.map(({ value }) => value.slice(0, MAX_WORD_LENGTH))
  const program = words.indexOf(step.command.path)
  const last = step.head.slice(1).reduce((at, word) => Math.max(at, words.indexOf(word, at + 1)), program)
  return {
    words,
    lead: last + 1,
    variables: placed.assignments.map(({ text }) => text.slice(0, MAX_WORD_LENGTH)),
    setup: setupOf(parsed, step).map((text) => text.slice(0, MAX_WORD_LENGTH)),
  }
}

/** `./api/...` is `./...` for someone who has gone into `api`. */
export function seenFrom(folder: string, word: string): string {
  const [dot = ''] = /^\.\//.exec(word) ?? []
  const path = word.slice(dot.length)
  if (path === folder || path === `${folder}/`) return '.'
  return path.startsWith(`${folder}/`) ? dot + path.slice(folder.length + 1) : word
}
