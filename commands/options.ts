import { remember } from '../toolcall/bounded.js'
import type { ShellWord } from './shell/command.js'

export interface Options {
  /** Whether any of these was given. A long option may be cut short, as getopt and git allow. */
  has(...names: string[]): boolean
  /** The values given to any of these, in order. */
  values(...names: string[]): ShellWord[]
  operands: ShellWord[]
  /** How many operands stood before `--`, when there was one. */
  dashes?: number
}

export interface OptionSyntax {
  /** The options that take a value, separated by spaces. */
  valued?: string
  /** Options end at the first operand, as for a program that runs another. */
  leading?: boolean
}

const SHORTEST_ABBREVIATION = '--ha'.length

/** Each list of options is split once. They are constants, so there are few. */
const lists = new Map<string, Set<string>>()
const namesIn = (list: string): Set<string> => lists.get(list) ?? remember(lists, list, new Set(list.split(' ')), 1000)

/** Sorts a program's arguments into options and operands: `-rf`, `-m text`, `-mtext`, `--name=value`, `--`. */
export function readOptions(words: ShellWord[], { valued = '', leading }: OptionSyntax = {}): Options {
  const takesValue = (name: string) => valued !== '' && namesIn(valued).has(name)
  const given: { name: string; value?: ShellWord }[] = []
  let operands: ShellWord[] = []
  let dashes: number | undefined
  for (let index = 0, word = words[0]; word; word = words[++index]) {
    const { value } = word
    const isOption = /^-./.test(value)
    if (value === '--' || (leading && !isOption)) {
      if (isOption) dashes = operands.length
      operands = operands.concat(words.slice(isOption ? index + 1 : index))
      break
    }
    if (!isOption) operands.push(word)
    else if (value.startsWith('--') || takesValue(value.split('=', 1).join())) {
      const [name = ''] = value.split('=', 1)
      const attached = name === value ? undefined : { ...word, value: value.slice(name.length + 1) }
      given.push({ name, value: attached ?? (takesValue(name) ? words[++index] : undefined) })
    } else {
      for (let at = 1; at < value.length; at++) {
        const name = `-${value[at]}`
        if (takesValue(name)) {
          given.push({ name, value: at + 1 < value.length ? { ...word, value: value.slice(at + 1) } : words[++index] })
          break
        }
        given.push({ name })
      }
    }
  }
  const abbreviates = (name: string, full: string) =>
    name.length >= SHORTEST_ABBREVIATION && name.startsWith('--') && full.startsWith(name)
  return {
    has: (...names) => given.some(({ name }) => names.some((full) => name === full || abbreviates(name, full))),
    values: (...names) => given.flatMap(({ name, value }) => (value && names.includes(name) ? [value] : [])),
    operands,
    dashes,
  }
}

export const valuesOf = (words: ShellWord[]): string[] => words.map((word) => word.value)

export const isOption = (word = ''): boolean => /^-./.test(word)

export const optionName = (word: string): string => word.split('=', 1)[0] ?? ''

/** Whether the words have an option, also in a bundle: `-lv` has `-l`. */
export const hasOption = (words: string[], option: string): boolean =>
  words.some(
    (word) =>
      optionName(word) === optionName(option) ||
      (/^-\w$/.test(option) && /^-[a-z]{2,3}$/i.test(word) && word.includes(option.charAt(1))),
  )

/** Another way to say it, as far as spelling tells: `-n` for `--no-input`, `--all-features` for `--features`, `-var` for `-var-file`. */
export function hasLikeOption(words: string[], option: string): boolean {
  const [name = '', ...others] = [option, ...words.filter(isOption)].map((word) => optionName(word).replace(/^-+/, ''))
  const isInitial = (other: string) => name.length > 2 && other.toLowerCase() === name[0]
  return others.some(
    (other) =>
      other.startsWith(`all-${name}`) || other === `include-${name}` || name === `${other}-file` || isInitial(other),
  )
}
