import { installs } from '../../commands/effects/installs.js'
import { hasTrait } from '../../commands/programs.js'
import type { PlacedWord } from '../../commands/shell/spans.js'
import { optionMeans } from '../../commands/step-traits.js'
import { locate } from '../../toolcall/locate.js'
import type { Probes } from '../lessons/learned-state.js'
import type { FoundPart } from '../parts/part.js'
import type { Recovery } from './cure.js'

export const IN_QUOTES = 'the same with that word in quotes'

/** The shell itself has said which word it stumbled over. */
export const QUOTING: Recovery = {
  text: IN_QUOTES,
  portable: IN_QUOTES,
  correction: { edits: [{ type: 'quote' }], program: '', added: [], portable: true },
}

/** A word that the shell hands on as it would have if its glob had been no glob. */
export function quoteWord({ text, pos, globs }: PlacedWord): string {
  if (!/['"\\$`{~]/.test(text)) return text.replace(/^(--?[\w-]+=)?(.*)$/s, "$1'$2'")
  // Quotes would also stop `$REPO` and `*.{ts,tsx}` from expanding.
  const isGlob = (at: number) => globs.some((glob) => glob.pos <= pos + at && pos + at < glob.end)
  return text.replace(/[*?[\]]|^=/g, (character, at) =>
    isGlob(at) || character === '=' ? `\\${character}` : character,
  )
}

/** Whether a glob is surely meant for the program, or as it is spelt. `rm log[12]` and `ls app/[id]/*` mean files. */
export function isLiteral({ word, step }: FoundPart, { pathExists }: Probes): boolean {
  if (word === undefined || !step) return true
  const { command, words, folder } = step
  const previous = words[words.indexOf(word) - 1] ?? ''
  if (word.startsWith('-') || optionMeans(previous, 'takesGlob') || /\?\w+=|\]=/.test(word)) return true
  if (/[*?]/.test(word)) return false
  const isPattern = hasTrait(command.program, 'takesPattern') && word === words.find((one) => !one.startsWith('-'))
  return (
    isPattern || installs(command) || (pathExists?.(locate(word, folder)) ?? /\/\[[\w.]{2,}\](?:\/|\.|$)/.test(word))
  )
}
