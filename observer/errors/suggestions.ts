import { linesOf } from './details.js'

const MAX_LINES = 40
const MAX_WORDS = 80
/** A suggestion, or a list of choices, may go on over this many lines. */
const FOLLOWING_LINES = 6

const SUGGESTS =
  /did you mean|(?:maybe|perhaps) you meant|similar (?:command|argument|name|subcommand|option)|\binstead\b|replaced (?:with|by)|\b(?:try|use|run|pass|add|specify)\b:?(?: with| the)?(?: ['"`]| -|$)|\b(?:valid|available|possible) \w+|choose from|\b(?:with|using)(?: the)? ['"`]?--?[a-z]|\btip: /i
/** `Run 'go help' for usage.` */
const POINTS_TO_HELP = /\bhelp\b['"`.]|--help|\bto see a list\b/i

/** The words of what an error proposes: `status` is among them for "The most similar command is\n\tstatus". */
export function suggestedWords(output: string): string[] {
  const lines = linesOf(output).slice(0, MAX_LINES)
  const proposals = lines.flatMap((line, index) =>
    SUGGESTS.test(line) && !POINTS_TO_HELP.test(line) ? lines.slice(index, index + FOLLOWING_LINES) : [],
  )
  const words = proposals.join(' ').match(/[\w@./:=+-]*[\w/-]/g) ?? []
  return [...new Set(words)].slice(0, MAX_WORDS)
}

/** The lines without a closing "Did you mean this?" and what it lists. */
export function beforeSuggestion(lines: string[]): string[] {
  const at = lines.findIndex(
    (line, index) => index > 0 && index >= lines.length - FOLLOWING_LINES && SUGGESTS.test(line),
  )
  return at < 0 ? lines : lines.slice(0, at)
}
