// Which of a check's words belong to the job, and which to one run of it.
import { posix } from 'node:path'
import type { Check } from '../../commands/checks.js'
import { incidentalWords, isSwitch, namesSetup, picksPackage, testsPickedBy } from '../../commands/jobs.js'
import { unlaunched } from '../../commands/launchers.js'
import { scriptOf } from '../../commands/scripts.js'
import type { ShellCommand, ShellWord } from '../../commands/shell/command.js'
import { literal } from '../../commands/shell/words.js'
import type { Way } from './state.js'

const [FILE, MODULE] = ['FILE', 'TEST_MODULE']
/** `orders.tests.OrderTests.test_total` */
const DOTTED_NAME = /^(?=.*[tT]est)\w+(?:\.\w+)*\.\w{5,}$/
/** A project file, such as `Shop.csproj` or `tsconfig.json`, stands for all that it holds. */
const ONE_FILE = /\/test_\w+$|\.(?!(?:cs|fs|vb)proj$|slnx?$|json$|toml$|ya?ml$)[a-z]{1,6}(?:::.*|:\d+)?$/i
const TEST_FILE = /^test_|[._](?:test|spec)\./

/** A command without the word that stands for one run's file. */
export const withoutFile = (text: string): string => text.replace(` ${FILE}`, '').replace(` ${MODULE}`, '')

export function withoutIncidentals(command: ShellCommand): ShellWord[] {
  const inner = unlaunched(command)
  const own = command.argv.length - inner.argv.length
  const kept: ShellWord[] = []
  for (let at = 0; at < command.argv.length; at++) {
    const word = command.argv[at] as ShellWord
    const skipped = incidentalWords(at < own ? command.program : inner.program, word.value, command.argv[at + 1]?.value)
    if (skipped) at += skipped - 1
    else kept.push(word)
  }
  return kept
}

/** What an operand that narrows a check is: part of the command, a file, a folder, or the name of a test. */
function roleOf({ value, dynamic }: ShellWord, previous: string, script?: string): 'kept' | 'file' | 'folder' | 'name' {
  const base = posix.basename(value)
  if (base.startsWith('*') && !namesSetup(previous)) return 'folder'
  if (value === script) return TEST_FILE.test(base) ? 'file' : 'kept'
  const mayBeValue = previous.startsWith('-') && !previous.includes('=') && !isSwitch(previous)
  if (namesSetup(previous) || (mayBeValue && !/test|spec|::/i.test(value))) return 'kept'
  if (ONE_FILE.test(value) || DOTTED_NAME.test(value) || (dynamic && !value.includes('TMPDIR'))) return 'file'
  return /\/|\.\w+$|^(?:t|tests?)$/.test(value) ? 'folder' : 'name'
}

export interface Widened {
  words: ShellWord[]
  reach: Way['reach']
  /** A filter or a test's name was taken out, so `words` did not run exactly so. */
  filtered: boolean
  package?: string
}

/** A check's arguments without the tests that one run picked. */
export function widened(command: ShellCommand, checks: Check[]): Widened {
  const { argv } = command
  const inner = unlaunched(command)
  const ownFrom = argv.length - inner.argv.length
  const only = new Set(checks.flatMap((check) => check.only))
  const named = new Set(checks.flatMap(({ name }) => name.split(' ')))
  const testing = checks.some(({ kind }) => kind === 'tests')
  const handedOn = argv.findIndex(({ value }, at) => at >= ownFrom && value === '--')
  const result: Widened = { words: [], reach: 'all', filtered: false }
  const narrow = (...words: ShellWord[]) => {
    result.words.push(...words)
    if (testing && result.reach === 'all') result.reach = 'part'
  }
  for (let at = 0; at < argv.length; at++) {
    const word = argv[at] as ShellWord
    const [option = '', attached] = word.value.split(/=(.*)/s)
    const withValue = argv.slice(at, at + (attached === undefined ? 2 : 1))
    const isOwn = at >= ownFrom && !named.has(word.value)
    const isPackage =
      (handedOn < 0 || at < handedOn) && picksPackage(at < ownFrom ? command.program : inner.program, option)
    const picked = isOwn && testing && testsPickedBy(inner.program, option)
    if (isPackage || picked) {
      at += withValue.length - 1
      if (isPackage) {
        result.package ??= attached ?? withValue[1]?.value
        result.words.push(...withValue)
      } else if (picked === 'group') narrow(...withValue)
      else result.filtered = true
      continue
    }
    const narrows = isOwn && only.has(word.value) && !word.value.startsWith('-')
    const role = narrows ? roleOf(word, argv[at - 1]?.value ?? '', scriptOf(inner)) : 'kept'
    if (role === 'kept') result.words.push(word)
    else if (role === 'name' && testing) result.filtered = true
    else if (result.reach !== 'file')
      narrow(
        role === 'file' ? literal(DOTTED_NAME.test(word.value) && !ONE_FILE.test(word.value) ? MODULE : FILE) : word,
      )
    if (role === 'file') result.reach = 'file'
  }
  if (result.words.at(-1)?.value === '--') result.words.pop()
  return result
}
