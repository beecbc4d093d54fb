import { targetsOf } from '../../commands/aims.js'
import { headOf } from '../../commands/head.js'
import { unlaunched } from '../../commands/launchers.js'
import { jobOf } from '../../commands/needs.js'
import { commandsOf, parseLine } from '../../commands/parse.js'
import { hasTrait, onlyViews } from '../../commands/programs.js'
import type { ShellCommand } from '../../commands/shell/command.js'
import { type PlacedCommand, placeCommand } from '../../commands/shell/spans.js'
import { hasStepTrait } from '../../commands/step-traits.js'
import { commandOf } from '../../toolcall/parameters.js'
import type { ParsedCall } from '../parts/parsed-call.js'
import type { Step } from '../parts/steps.js'
import type { TypedStep } from './cure.js'

const MAX_WORDS = 40
export const MAX_WORD_LENGTH = 200

export const wordsOf = ({ command }: Step): string[] => [
  ...command.wrappers,
  command.path,
  ...command.args.map(({ value }) => value),
]

export const stepsBefore = ({ steps }: ParsedCall, step: Step): Step[] => steps.slice(0, steps.indexOf(step))

/** Where a step stands in its line, or in `written`: the same line before secrets were taken out of it. */
export function placeStep(
  { call }: Pick<ParsedCall, 'call'>,
  { command }: Step,
  written?: string,
): PlacedCommand | undefined {
  const source = commandOf(call)
  if (source === undefined || command.remote) return undefined
  const commands = commandsOf(call)
  const index = commands.indexOf(command)
  const own = parseLine(written ?? source, call.tool).commands
  const isSameLine = own.length === commands.length && own[index]?.path === command.path
  return isSameLine ? placeCommand(written ?? source, index, call.tool) : undefined
}

/** `typed` ends a step that is too long with an ellipsis. */
export const isCut = (text: string): boolean => /…(?: && |$)/.test(text)

export const isAssignment = (text: string): boolean => /^\w+=/.test(text)

/** A piece of setup as a command of its own. */
export const setupCommand = (text: string): string => (isAssignment(text) ? `export ${text}` : text)

/** `conda activate` does, and `conda run black .` does not. */
const setsUpShell = (command: ShellCommand): boolean =>
  hasTrait(command.program, 'setsUpShell') && unlaunched(command).program === command.program

/** What the steps before one, or all steps, do to their shell: `source .venv/bin/activate`, or `CI=1` for an export. */
export const setupOf = ({ steps }: Pick<ParsedCall, 'steps'>, step?: Step): string[] =>
  steps.slice(0, step && steps.indexOf(step)).flatMap(({ command }) => {
    const { program, text, args, substitutedInto } = command
    if (substitutedInto || !(setsUpShell(command) || /^set [-+]a$/.test(text))) return []
    const exported = args.map((word) => word.text)
    const texts = hasStepTrait([program], 'exports') && exported.every(isAssignment) ? exported : [text]
    return texts.map((one) => one.slice(0, MAX_WORD_LENGTH))
  })

/** The same of a call that does nothing else. */
export const exportsOf = (parsed: ParsedCall): string[] =>
  parsed.steps.every(({ command }) => onlyViews(command) || setsUpShell(command)) ? setupOf(parsed) : []

export function typedStep(parsed: ParsedCall, step: Step, placed = placeStep(parsed, step)): TypedStep | undefined {
  if (!placed || placed.words.length > MAX_WORDS) return undefined
  const words = placed.words.map(({ value }) => value.slice(0, MAX_WORD_LENGTH))
  const program = words.indexOf(step.command.path)
  const inner = unlaunched(step.command)
  const end = (head: string[], start: number) =>
    head.slice(1).reduce((at, word) => Math.max(at, words.indexOf(word, at + 1)), start)
  const last = Math.max(
    end(step.head, program),
    inner.launcher ? end(headOf(inner), words.length - inner.argv.length - 1) : 0,
  )
  const setup = setupOf(parsed, step)
  return {
    words,
    lead: last + 1,
    variables: [...setup.filter(isAssignment), ...placed.assignments.map(({ text }) => text.slice(0, MAX_WORD_LENGTH))],
    setup: setup.filter((text) => !isAssignment(text)),
  }
}

/** `./api/...` is `./...` for someone who has gone into `api`. */
export function seenFrom(folder: string, word: string): string {
  const [dot = ''] = /^\.\//.exec(word) ?? []
  const path = word.slice(dot.length)
  if (path === folder || path === `${folder}/`) return '.'
  return path.startsWith(`${folder}/`) ? dot + path.slice(folder.length + 1) : word
}

export const targetsAt = ({ name }: ParsedCall, step: Step): string[] =>
  targetsOf(jobOf(step.command), step.folder, name)
