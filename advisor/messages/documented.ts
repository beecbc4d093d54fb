import { OPTIONAL_RUN } from '../../commands/variants.js'

const plain = (text: string): string =>
  text
    .replace(/["']/g, '')
    .replace(OPTIONAL_RUN, '')
    .replace(/[ \t]+/g, ' ')

/** Whether a text such as CLAUDE.md gives this command, or each step of it. `npm test` is not `npm test:e2e`. */
export function saysCommand(instructions: string, command: string): boolean {
  const text = plain(instructions)
  const isGiven = (step: string) => {
    for (let at = text.indexOf(step); at >= 0; at = text.indexOf(step, at + 1)) {
      const before = text.slice(text.lastIndexOf('\n', at) + 1, at)
      const isWhole =
        !/[\w./-]$/.test(before) && !/^(?:[\w/-]|[:.]\w)/.test(text.slice(at + step.length, at + step.length + 2))
      if (isWhole) return true
    }
    return false
  }
  return text !== '' && plain(command).split(' && ').every(isGiven)
}
