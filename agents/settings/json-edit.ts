import { createScanner, type Node, type ParseError, parseTree, printParseErrorCode } from 'jsonc-parser'

// Edits that touch nothing but what they add or remove, so that removing undoes adding to the byte.
// jsonc-parser's own `modify` reformats the neighbouring lines.

export type JsonPath = (string | number)[]

const splice = (json: string, from: number, to: number, insert = '') => json.slice(0, from) + insert + json.slice(to)
const endOf = (node: Node) => node.offset + node.length
const startOfSpaceBefore = (json: string, offset: number) => json.slice(0, offset).trimEnd().length
const indentAt = (json: string, offset: number) =>
  /^[ \t]*/.exec(json.slice(json.lastIndexOf('\n', offset) + 1))?.[0] ?? ''
const newlineOf = (json: string) => (json.includes('\r\n') ? '\r\n' : '\n')

/** Throws, naming the line, unless the text is JSON. Comments and a byte order mark are allowed. */
export function treeOf(json: string): Node {
  const errors: ParseError[] = []
  const tree = parseTree(json.replace(/^\uFEFF/, ' '), errors)
  const [error] = errors
  if (tree && !error) return tree
  const problem = error ? printParseErrorCode(error.error).replace(/\B[A-Z]/g, ' $&') : 'no value'
  throw new Error(
    `line ${json.slice(0, error?.offset).split('\n').length} is not valid JSON (${problem.toLowerCase()})`,
  )
}

function nodeAt(json: string, path: JsonPath): Node {
  return path.reduce((parent: Node, step) => {
    // Of two members with one name, JSON readers take the last.
    const member = () => parent.children?.findLast(({ children }) => children?.[0]?.value === step)?.children?.[1]
    const node = typeof step === 'number' ? parent.children?.[step] : member()
    if (!node) throw new Error(`${path.join('.')} is missing`)
    return node
  }, treeOf(json))
}

function commaAfter(json: string, node: Node): number {
  const scanner = createScanner(json, true)
  scanner.setPosition(endOf(node))
  scanner.scan()
  return scanner.getTokenOffset()
}

/** Adds a last element to the array at `path`, or with `key`, a last member to the object there. */
export function append(json: string, path: JsonPath, value: unknown, key?: string): string {
  const container = nodeAt(json, path)
  const last = container.children?.at(-1)
  const [newline, outer] = [newlineOf(json), indentAt(json, container.offset)]
  const step = /^[ \t]+(?=")/m.exec(json)?.[0] ?? '  '
  const label = key === undefined ? '' : `${JSON.stringify(key)}: `
  const lines = `\n${label}${JSON.stringify(value, null, step)}`.replaceAll('\n', newline + outer + step)
  if (!last) return splice(json, container.offset + 1, container.offset + 1, lines + newline + outer)

  const isOneLine = !json.slice(container.offset, endOf(container)).includes('\n')
  const end = startOfSpaceBefore(json, endOf(container) - 1)
  const added = splice(json, end, end, isOneLine ? ` ${label}${JSON.stringify(value)}` : lines)
  return splice(added, endOf(last), endOf(last), ',')
}

/** Removes the element or member at `path`, with its comma and the space before it. */
export function remove(json: string, path: JsonPath): string {
  const value = nodeAt(json, path)
  const node = value.parent?.type === 'property' ? value.parent : value
  const siblings = node.parent?.children ?? []
  const previous = siblings[siblings.indexOf(node) - 1]
  const rest = json.slice(endOf(node))
  const spaceStart = startOfSpaceBefore(json, node.offset)
  // The line break that ends a comment has to stay, unless another follows.
  const endsComment = /\/\/[^\n]*$/.test(json.slice(previous ? endOf(previous) : node.parent?.offset, spaceStart))
  const start = endsComment && !/^[ \t]*,?[ \t]*\r?\n/.test(rest) ? node.offset : spaceStart

  if (node !== siblings.at(-1)) {
    const comma = commaAfter(json, node)
    return splice(splice(json, comma, comma + 1), start, endOf(node))
  }
  if (previous) {
    const comma = commaAfter(json, previous)
    return splice(splice(json, start, endOf(node)), comma, comma + 1)
  }
  const closing = newlineOf(json) + indentAt(json, node.parent?.offset ?? 0)
  return splice(json, start, endOf(node) + (rest.startsWith(closing) && !endsComment ? closing.length : 0))
}

export function replace(json: string, path: JsonPath, value: unknown): string {
  const node = nodeAt(json, path)
  return splice(json, node.offset, endOf(node), JSON.stringify(value))
}
