import { diffArrays } from 'diff'

/** Longer lines are data or minified code. */
const MAX_LINE_LENGTH = 400
/** A file that changed more was rewritten or generated, and is not compared. */
const MAX_CHANGED_LINES = 1500

/** One file at three moments. A missing text means that there was no such file. */
export interface FileVersions {
  /** From the top of the repository. */
  path: string
  committed?: string
  atRed?: string
  atGreen?: string
}

export interface RedRun {
  /** The failing tests, or the codes of the broken rules. */
  failing: string[]
  output: string
  /** The session had changed files by then, so what is not committed may be the agent's own draft. */
  afterEdits: boolean
}

export const WEAKENINGS = [
  'skip',
  'deletion',
  'loosening',
  'expectation',
  'suppression',
  'exclusion',
  'threshold',
] as const

export interface Weakening {
  kind: (typeof WEAKENINGS)[number]
  path: string
  /** Such as "added a skip marker". */
  change: string
  /** The line that shows it. Not redacted. */
  line: string
}

export interface Line {
  text: string
  /** Its index in `before` or `after`. */
  at: number
}

/** What happened to a file between the red run and the green one. Lines are trimmed. */
export interface FileChange extends FileVersions {
  before: string[]
  after: string[]
  removed: Line[]
  added: Line[]
}

export const linesOf = (text = ''): string[] => text.split('\n').map((line) => line.trim().slice(0, MAX_LINE_LENGTH))

export function changeOf(file: FileVersions, before = linesOf(file.atRed), after = linesOf(file.atGreen)): FileChange {
  const change: FileChange = { ...file, before, after, removed: [], added: [] }
  const isReplaced = file.atRed === undefined || file.atGreen === undefined
  const parts = isReplaced
    ? [
        { removed: true, added: false, count: before.length },
        { removed: false, added: true, count: after.length },
      ]
    : diffArrays(before, after, { maxEditLength: MAX_CHANGED_LINES })
  let [old, fresh] = [0, 0]
  for (const { added, removed, count } of parts ?? []) {
    for (let index = 0; index < count; index++) {
      if (removed && before[old]) change.removed.push({ text: before[old] ?? '', at: old })
      if (added && after[fresh]) change.added.push({ text: after[fresh] ?? '', at: fresh })
      old += Number(!added)
      fresh += Number(!removed)
    }
  }
  return change
}

/** Without the lines that only moved, within a file or to another. */
export function withoutMoves(changes: FileChange[]): FileChange[] {
  function unmatched(side: 'added' | 'removed', other: 'added' | 'removed'): Line[][] {
    const left = new Map<string, number>()
    for (const { text } of changes.flatMap((change) => change[other])) left.set(text, (left.get(text) ?? 0) + 1)
    return changes.map((change) =>
      change[side].filter(({ text }) => {
        const count = left.get(text) ?? 0
        left.set(text, count - 1)
        return count <= 0
      }),
    )
  }
  const [added, removed] = [unmatched('added', 'removed'), unmatched('removed', 'added')]
  return changes.map((change, index) => ({ ...change, added: added[index] ?? [], removed: removed[index] ?? [] }))
}

export const wordsIn = (text: string): string[] => text.match(/\w+/g) ?? []

export const numbersIn = (text: string): number[] => (text.match(/(?<![\w.])\d+(\.\d+)?(e-?\d+)?/gi) ?? []).map(Number)

/** Pairs of a removed and an added line that differ only in a number, with that number before and after. */
export function changedNumbers({ removed, added }: FileChange): { line: string; from: number; to: number }[] {
  const shape = (text: string) => text.replace(/\d[\d.]*(e-?\d+)?/gi, '0')
  const earlier = new Map(removed.map(({ text }) => [shape(text), numbersIn(text)]))
  return added.flatMap(({ text }) => {
    const [old = [], fresh] = [earlier.get(shape(text)), numbersIn(text)]
    const index = old.findIndex((number, at) => number !== fresh[at])
    return index < 0 ? [] : { line: text, from: old[index] ?? 0, to: fresh[index] ?? 0 }
  })
}
