import { textOf, type Word } from './words.js'

/** One argument of a cmdlet: `-Force`, `-Force:$false`, or a value, which commas make several. */
export interface Argument {
  name?: string
  values: Word[]
}

export interface Bound {
  has(name: string): boolean
  values(name: string): Word[]
  /** An option that the cmdlet does not have, or one without its value. */
  misfit: boolean
}

const COMMON =
  'ErrorAction= ea= WarningAction= wa= InformationAction= ProgressAction= ErrorVariable= OutVariable= Encoding= ' +
  'Credential= Verbose Confirm WhatIf PassThru'
/** Other names for a parameter. */
const SAME: Record<string, string> = { LiteralPath: 'Path', lp: 'Path', PSPath: 'Path', Type: 'ItemType' }

const parametersOf = (signature: string) =>
  `${signature} ${COMMON}`.split(' ').map((entry) => ({
    name: entry.replace(/[#=]$/, ''),
    valued: /[#=]$/.test(entry),
    positional: entry.endsWith('#'),
  }))

export function parameterNamed(short: string, signature: string) {
  const fitting = parametersOf(signature).filter(({ name }) => name.toLowerCase().startsWith(short.toLowerCase()))
  return fitting.find(({ name }) => name.length === short.length) ?? fitting[0]
}

/**
 * Gives each argument to its parameter, whose name may be cut short: `-fo` is `-Force`.
 * In `signature`, `Path#` may be given by position, `Filter=` takes a value, and `Force` is a switch.
 */
export function bind(args: Argument[], signature: string): Bound {
  const given = new Map<string, Word[]>()
  const loose: Word[][] = []
  let misfit = false
  for (let index = 0, arg = args[0]; arg; arg = args[++index]) {
    if (arg.name === undefined) {
      loose.push(arg.values)
      misfit ||= textOf(arg.values[0]).startsWith('-')
      continue
    }
    const parameter = parameterNamed(arg.name, signature)
    const takesNext = parameter?.valued && !arg.values.length
    const values = takesNext ? (args[++index]?.values ?? []) : arg.values
    if (!parameter || (takesNext && !values.length)) misfit = true
    else if (parameter.valued || textOf(values[0]) !== 'false')
      given.set(SAME[parameter.name] ?? parameter.name, values)
  }
  const open = parametersOf(signature).filter(({ name, positional }) => positional && !given.has(name))
  // Where `rm` and `cp` are the system's own programs, they take any number of paths.
  const extra = open[0]?.name === 'Path' ? Math.max(0, loose.length - open.length) : 0
  const placed = [loose.slice(0, extra + 1).flat(), ...loose.slice(extra + 1)]
  for (const [index, { name }] of open.entries()) {
    const values = index === open.length - 1 ? placed.slice(index).flat() : placed[index]
    if (values?.length) given.set(name, values)
  }
  return { has: (name) => given.has(name), values: (name) => given.get(name) ?? [], misfit }
}
