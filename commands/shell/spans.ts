import { type Command, forEachChild, parse, type SyntaxNode } from 'unbash'
import { parseLine } from '../parse.js'
import type { ShellCommand, ShellWord, Span } from './command.js'
import { asWritten, literal } from './words.js'

export type { Span }

export type PlacedWord = ShellWord & Span & { globs: Span[] }

/** Where a command and its words stand in their line. `words` has the wrappers too: `timeout`, `5`, `make`. */
export interface PlacedCommand extends Span {
  assignments: PlacedWord[]
  words: PlacedWord[]
}

function commandsIn(node: SyntaxNode, found: Command[] = []): Command[] {
  forEachChild(node, (child) => void commandsIn(child, found))
  if (node.type === 'Command') found.push(node)
  return found
}

function placed(word: Command['args'][number]): PlacedWord {
  const { pos, end } = word
  if (word.type !== 'Word') return { ...literal(word.text), pos, end, globs: [] }
  const globs = word.parts?.flatMap((part) => (part.type === 'Glob' ? { pos: part.pos, end: part.end } : [])) ?? []
  return { ...asWritten(word), pos, end, globs }
}

/** Nothing for a command that stands inside a string, as in `bash -c 'make'`, or in a line with a syntax error. */
export function placeCommand(source: string, index: number, tool = 'Bash'): PlacedCommand | undefined {
  const { commands, problem } = parseLine(source, tool)
  const text = commands[index]?.text
  if (problem || text === undefined) return undefined
  if (tool === 'PowerShell') {
    const { pos = 0, end = 0, words } = commands[index]?.original ?? {}
    if (!words || source.slice(pos, end) !== text) return undefined
    return { pos, end, assignments: [], words: words.map((word) => ({ ...word, globs: [] })) }
  }
  const isSame = (command: ShellCommand) => command.text === text
  const nodes = commandsIn(parse(source)).filter(({ pos, end }) => source.slice(pos, end) === text)
  const node = nodes[commands.slice(0, index).filter(isSame).length]
  if (!node?.name || nodes.length !== commands.filter(isSame).length) return undefined
  const assignments = node.prefix.filter((item) => item.type === 'Assignment').map(placed)
  return { pos: node.pos, end: node.end, assignments, words: [node.name, ...node.args].map(placed) }
}
