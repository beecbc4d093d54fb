import { hasTrait } from '../../commands/programs.js'
import type { ShellWord } from '../../commands/shell/command.js'
import { hasStepTrait, inlineImports, optionMeans } from '../../commands/step-traits.js'
import { addressOf } from '../../commands/targets.js'
import { locate } from '../../toolcall/locate.js'
import { ANY_STRAY_GLOB, type FoundPart, part, placed, placeParts } from './part.js'
import { revisionParts } from './revisions.js'
import { type Namer, type Step, stepLabel, stepText } from './steps.js'

const MAX_GLOBS = 10
/** Globs that name no file, and that only some shells pass on: `--include=*.ts`, `api?page=2`, `pkg[extra]`. */
const STRAY_GLOB = /^-[^*?]*[*?]|\?\w+=|[\w.]\[[\w,-]+\]$|\w\[\w*\]=|\/\[[\w.]+\]/
const BUNDLE = /^-[A-Za-z]{2,5}$/
const ATTACHED_NUMBER = /(?<=^-[A-Za-z])-?\d\w*$/

/** Ids and counts inside a route differ from call to call without making it another route. */
const shapeOf = (word: string): string =>
  word.includes('/') ? word.replace(/\/(?:[0-9a-f]{7,40}|\d+)\b/g, '/0') : word

function wordParts({ command, head, words, folder }: Step, owner: string, name: Namer): FoundPart[] {
  const parts: FoundPart[] = []
  const pattern = hasTrait(command.program, 'takesPattern') ? words.find((word) => !/^-|^\d+$/.test(word)) : undefined
  for (const [index, word] of words.entries()) {
    const [, option, assigned] = /^(--?[A-Za-z][\w-]*)(?:=(.*))?$/s.exec(word) ?? []
    // After `--`, an option is meant for another program.
    const taker = words.lastIndexOf('--', index) < 0 ? owner : `${owner} --`
    if (option) parts.push(part('option', taker, option.replace(ATTACHED_NUMBER, ''), option))
    if (option && BUNDLE.test(option) && hasTrait(command.program, 'bundlesOptions'))
      for (const letter of option.slice(1)) parts.push(part('option', owner, `-${letter}`, `-${letter}`))
    const value = option ? assigned : word
    if (!value || /^-|\n/.test(value)) continue
    const follows = optionMeans(option ?? words[index - 1] ?? '', 'namesHost') && !hasTrait(owner, 'hNamesNoHost')
    const host = addressOf(value) ?? (follows ? value : undefined)
    if (host) parts.push(part('host', '', host, host))
    const argument = part('argument', owner, value, value, shapeOf(value))
    argument.after = option ?? (words[index - 1]?.startsWith('--') ? words[index - 1] : undefined)
    // The script that a step is named after is that step's command, and no argument of it.
    if (!value.endsWith(`/${head.at(-1)}`)) parts.push(argument)
    if (host || option || command.remote || value === pattern || /[$|(){}]|^\d+$/.test(value)) continue
    // `tests/a.py::add` needs `tests/a.py`.
    const place = locate(value.replace(/(?<=\.\w+)::.*/, ''), folder)
    parts.push(...placeParts(place, owner, name, value))
    if (hasStepTrait(owner.split(' '), 'stagesFiles')) parts.push(placed('folder', owner, name(place), place, value))
  }
  return parts
}

/** zsh takes the `[]` of `labels[]=bug` for one too. */
export const isUnquotedGlob = ({ glob, text }: ShellWord): boolean => glob || /^\w+\[\]=/.test(text)

/**
 * A program may take only so many words in a row: in `cargo test -p core cart tabs`, the third after `-p` is one too many,
 * whichever word it is. There are many such parts, so only for the commands in `owners`.
 */
export function surplusParts(owners: { has(owner: string): boolean }, steps: Step[]): FoundPart[] {
  return steps.flatMap((step) => {
    const owner = step.head.join(' ')
    if (!owners.has(surplusOwner(step))) return []
    let [lead, count] = ['', 0]
    return step.words.slice(0, step.words.includes('--') ? step.words.indexOf('--') : undefined).flatMap((word) => {
      if (word.startsWith('-')) {
        lead = word.includes('=') ? '=' : word
        count = 0
        return []
      }
      const value = `${++count} word${count > 1 ? 's' : ''} in a row${/^-/.test(lead) ? ` after ${lead}` : ''}`
      return [{ ...part('operands', owner, value, word, `${lead} ${count}`), step }]
    })
  })
}

export const surplusOwner = ({ head }: Step): string => `operands of ${head.join(' ')}`

function globParts({ command: { args, remote }, folder }: Step, name: Namer): FoundPart[] {
  const parts: FoundPart[] = []
  for (const [index, word] of args.entries()) {
    const { value } = word
    if (!isUnquotedGlob(word) || value.length > 300 || parts.length === MAX_GLOBS) continue
    const stray = STRAY_GLOB.test(value) || optionMeans(args[index - 1]?.value ?? '', 'takesGlob')
    parts.push(part('glob', '', stray && !remote ? ANY_STRAY_GLOB : name(locate(value, folder)), value))
  }
  return parts
}

/** All that can be blamed in one step. What runs elsewhere shares no part with what runs here. */
export function stepParts(step: Step, name: Namer): FoundPart[] {
  const { command, head, folder, prefix } = step
  const where = command.remote ? `${command.wrappers.join(' ')}: ` : ''
  const owner = where + head.join(' ')
  const parts: FoundPart[] = []
  const path = command.path.slice(0, 300)
  const place = path.includes('/') && !command.remote ? locate(path, folder) : undefined
  if (step.works) {
    const text = where + stepText(step)
    // `.venv/bin/pip` is another program than `pip`.
    const setup = [...prefix, ...(place ? [name(place)] : [])].join(' ')
    parts.push(part('step', '', where + stepLabel(step), undefined, `${name(folder)} ${setup} ${text}`))
  }
  parts.push(place ? placed('path', '', name(place), place, path) : part('program', where, path, path))
  for (const wrapper of command.remote ? [] : command.wrappers) parts.push(part('program', '', wrapper, wrapper))
  for (const { operator, target } of command.redirects.slice(0, 4)) {
    const writes = /^>>?$/.test(operator) && target.value !== '/dev/null' && !command.remote
    if (writes) parts.push(...placeParts(locate(target.value.slice(0, 300), folder), 'Edit', name))
  }
  if (!hasStepTrait(head, 'takesAnyWords')) {
    for (const [index, word] of head.entries())
      parts.push(part('command', '', where + head.slice(0, index + 1).join(' '), word))
    parts.push(
      ...wordParts(step, owner, name),
      ...globParts(step, name),
      ...inlineImports(command).map((module) => part('module', owner, module, module)),
      ...revisionParts(step),
    )
  }
  for (const found of parts) found.step = step
  return parts
}
