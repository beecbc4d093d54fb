import { outsideCode } from '../wording/clauses.js'
import { plainLine } from '../wording/markdown.js'

/** Of a longer prompt, the middle is pasted material, and the person's own words stand at either end. */
const END_LENGTH = 2000

/** A fenced block, an element such as `<log>…</log>`, or a line that is quoted or comes from a terminal. */
const PASTED =
  /```[\s\S]*?(?:```|$)|<([\w-]{3,30})>[\s\S]*?<\/\1>|^[ \t]*(?:[>$❯|⎿]|\/\/|\[[\w:. -]+\] |(?:\w*error|warning|fatal|hint)\b\S*:).*$/gim

/** The sentences of a prompt that its writer says in their own voice. */
export function sentencesOf(prompt: string): string[] {
  const ends = prompt.length > 2 * END_LENGTH ? `${prompt.slice(0, END_LENGTH)}\n${prompt.slice(-END_LENGTH)}` : prompt
  // In a prompt, unlike in a file, each line stands for itself.
  const lines = ends.replace(PASTED, '\n').replaceAll('´', "'").split('\n')
  const own = lines.map((line) => plainLine(line.replace(/^\s*([-*+]|\d+[.)]|#+) /, ''))).join('\n')
  return outsideCode(own, (prose) =>
    prose.split(/(?<=[^\s.][.!?]+)(?<!\b(?:e\.g|i\.e|etc|vs)\.)\s+|\s*\n\s*|(?<=[。！？])/),
  )
    .map((sentence) => sentence.trim())
    .filter(Boolean)
}
