import type { ShellCommand, ShellWord } from '../../toolcall/shell/command.js'
import { readOptions } from '../../toolcall/shell/options.js'
import { literal } from '../../toolcall/shell/words.js'

/** Tests of `find` that leave most files alone. `-type f` does not. */
const NARROWING = /^-(i?name|i?path|i?regex|i?wholename|[acm](time|min)|newer\w*|empty|size|user|perm|inum|x?type)$/

/** Stands for the files of a folder that pass some test. */
export const SOME_FILES = '?*'

function foundByFind({ argv }: ShellCommand): ShellWord[] {
  const words = argv.filter(({ value }, index) => index > 1 || !/^-[HLP]$/.test(value))
  const firstTest = words.findIndex(({ value }) => /^[-(!]/.test(value))
  const starts = firstTest < 0 ? words : words.slice(0, firstTest)
  const tests = words.flatMap(({ value }, index) => {
    const operand = words[index + 1]?.value ?? ''
    const negated = /^(!|-not)$/.test(words[index - 1]?.value ?? '')
    const narrows = NARROWING.test(value) && !negated && operand !== '*' && !(value === '-type' && operand !== 'l')
    return narrows ? [/^-i?name$/.test(value) ? operand : SOME_FILES] : []
  })
  const names = tests.filter((test) => test !== SOME_FILES)
  return (starts.length ? starts : [literal('.')]).flatMap((start) =>
    tests.length
      ? (names.length ? names : [SOME_FILES]).map((name) => ({
          ...start,
          value: `${start.value}/**/${name}`,
          glob: true,
        }))
      : [start],
  )
}

/** Globs for the names that a command lists, where the line tells. */
export function foundBy(command: ShellCommand): ShellWord[] {
  if (command.program === 'find') return foundByFind(command)
  if (command.program !== 'ls') return []
  const { operands } = readOptions(command.argv)
  return operands.length ? operands : [{ ...literal('*'), glob: true }]
}
