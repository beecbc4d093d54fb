// A rule that was made from some lines of CLAUDE.md holds only while the file has them, wherever they have moved.

import { isAbsolute, relative, resolve } from 'node:path'
import { INSTRUCTION_FILES } from '../../agents/index.js'
import { isInside } from '../../commands/places.js'
import { readText } from '../../settings/read-text.js'
import { digest } from '../../settings/state-files.js'
import { cached } from '../../toolcall/cache.js'
import { Fault } from '../../toolcall/fault.js'
import type { Instruction, Origin } from '../../toolcall/instruction.js'
import { oneLine } from '../../toolcall/quote.js'
import { type Block, blocksIn } from '../wording/markdown.js'

/** Wrapping a paragraph anew, or making a word bold, leaves it the same. */
const digestOf = ({ text }: Block): string => digest(text.replace(/\s+/g, ' ')).slice(0, 8)

const parsed = cached(50, (text) => blocksIn(text).map((block) => ({ digest: digestOf(block), lines: block.lines })))
const digestsIn = cached(50, (text) => new Set(parsed(text).map((block) => block.digest)))

/** How a rule names a file: from the top of the project, with forward slashes, or else absolute. */
export const nameIn = (root: string | undefined, path: string): string =>
  root && isInside(path, root) ? relative(root, path).replaceAll('\\', '/') : path

/** `api/CLAUDE.md` and `api/.claude/CLAUDE.md` hold in `api`. A file of another name holds everywhere. */
function folderOf(file: string): string | undefined {
  const names = INSTRUCTION_FILES.filter((name) => `/${file}`.endsWith(`/${name}`)).sort((a, b) => b.length - a.length)
  return (!isAbsolute(file) && names[0] && file.slice(0, -names[0].length).replace(/\/$/, '')) || undefined
}

/** The text of an instruction file. Throws a fault that says why there is none. */
export function instructionText(path: string, read = readText): string {
  const { text, fault = 'there is no such file' } = read(path)
  if (text === undefined) throw new Fault('no_source', `${oneLine(path, 300)} is not read: ${fault}.`)
  return text
}

/** What a rule has to remember of some lines of a file, and the folder that it then holds in. */
export function originAt(
  path: string,
  [first, last]: [number, number],
  root?: string,
  read = readText,
): Pick<Instruction, 'origin' | 'folder'> {
  const blocks = parsed(instructionText(path, read)).filter(
    ({ lines: [start = 0, end = 0] }) => start <= last && end >= first,
  )
  const file = nameIn(root, path)
  if (!blocks.length) throw new Fault('no_source', `${oneLine(file, 300)} has no text on line ${first}.`)
  return {
    origin: { file, lines: [first, last], digests: blocks.map((block) => block.digest) },
    folder: folderOf(file),
  }
}

export const hasLines = ({ digests }: Origin, text: string): boolean => digests.every((one) => digestsIn(text).has(one))

/** Whether a rule's lines have changed or gone. A file that cannot be read ends no protection. */
export function isOutdated({ origin }: Pick<Instruction, 'origin'>, root: string, read = readText): boolean {
  if (!origin) return false
  const { text = '', fault } = read(resolve(root, origin.file))
  return !fault && !hasLines(origin, text)
}

export const describeOrigin = ({ file, lines: [first, last] }: Origin): string =>
  `${oneLine(file, 200)}:${first}${last === first ? '' : `-${last}`}`
