import { NAME_HINT, type Secrecy, secrecyOf } from '../toolcall/secret-names.js'
import { isSecretValue, looksMadeUp, looksRandom, type Span } from './values.js'

interface Line {
  text: string
  start: number
}
type Cell = Line & Span

/** Tried in turn: drawn borders, tabs, CSV, and columns lined up with spaces. */
const BORDERS = [/[|│║┃┆]/g, /\t/g, /,(?! )/g, / {2,}/g]
/** Unlike the bars of `grep 'API_KEY|DB_HOST'`. */
const DRAWN = /[│║┃┆]| \| /
/** `----+----`, `|:--|`, `├──┼──┤` */
const RULE = /^(?=.*[-=─━═╌]{2})[\s|+:=\u2500-\u257f-]+$/
const LABEL = /^(?:[A-Za-z_#][\w .()-]{0,40})?$/
/** A name that may speak of a secret, at the end of a cell. */
const LABEL_IN_CELL = new RegExp(`(?:${NAME_HINT.source})\\w{0,40}["\`]?(?: ?[|│║┃┆\\t]|,\\S|  | ?$)`, 'im')
/** A column's type, in the description of a table. */
const TYPE = /^(?:[a-z]*(?:char|text|blob|binary|int)\d*(?:\(\d+\))?|uuid|bytea|null|\[null\])$/i
const MAX_LINE_LENGTH = 4000

function cellsOf({ text, start }: Line, border: RegExp): Cell[] {
  const cells: Cell[] = []
  let from = 0
  const borders = [...text.matchAll(border)].map(({ 0: { length }, index }) => ({ index, length }))
  for (const { index, length } of [...borders, { index: text.length, length: 0 }]) {
    const padded = text.slice(from, index)
    const inner = padded.trim().replace(/^(["`])(.*)\1$/, '$2')
    const at = start + from + padded.indexOf(inner)
    cells.push({ text: inner, start: at, end: at + inner.length })
    from = index + length
  }
  return cells
}

const secrecyOfLabel = ({ text }: Cell): Secrecy | undefined =>
  LABEL.test(text) && text.split(' ').length <= 3 ? secrecyOf(text) : undefined

function holdsSecret({ text }: Cell, secrecy: Secrecy, takesPlainWords: boolean): boolean {
  if (/\s/.test(text) || TYPE.test(text) || !isSecretValue(text, secrecy)) return false
  return looksRandom(text) || (takesPlainWords && secrecy === 'password') || (text.length >= 7 && looksMadeUp(text))
}

/** The rows below a line, for as long as they have its number of cells. */
function* rowsBelow(lines: Line[], above: number, border: RegExp, width: number): Generator<Cell[]> {
  for (let index = above + 1; ; index++) {
    const line = lines[index]
    if (!line?.text.trim()) return
    if (RULE.test(line.text)) continue
    const cells = cellsOf(line, border)
    if (cells.length !== width) return
    yield cells
  }
}

/** Values under a heading that names a secret, or beside such a name in a drawn table. */
export function tableSecrets(text: string): Span[] {
  if (!LABEL_IN_CELL.test(text)) return []
  let start = 0
  const lines = text.split('\n').map((whole) => {
    const line = { text: whole.slice(0, MAX_LINE_LENGTH).replace(/\r$/, ''), start }
    start += whole.length + 1
    return line
  })
  const found: Span[] = []
  let tableEnd = 0
  for (const [index, line] of lines.entries()) {
    if (!LABEL_IN_CELL.test(line.text)) continue
    const isRuled = RULE.test(lines[index + 1]?.text ?? '')
    const border = BORDERS.find((each) => line.text.trim().search(each) >= 0) ?? (isRuled ? BORDERS[0] : undefined)
    if (!border) continue
    const cells = cellsOf(line, border)
    const columns = cells.map(secrecyOfLabel)
    if (!columns.some(Boolean)) continue

    // ║ SESSION_SECRET │ 3f2a… ║, with the rest of a long value on the rows below.
    for (const [column, secrecy] of DRAWN.test(line.text) ? columns.entries() : []) {
      const value = cells[column + 1]
      const isVariable = /^[A-Z]+_[A-Z_]+$/.test(cells[column]?.text ?? '')
      if (!secrecy || !value || !holdsSecret(value, secrecy, isVariable)) continue
      found.push(value)
      for (const row of rowsBelow(lines, index, border, cells.length)) {
        const rest = row[column + 1]
        if (row[column]?.text || !rest?.text) break
        found.push(rest)
      }
    }

    const above = lines[index - 1]
    const isFirstRow = !above || RULE.test(above.text) || cellsOf(above, border).length !== cells.length
    if (line.start < tableEnd || !isFirstRow || !cells.every(({ text }) => LABEL.test(text))) continue
    for (const row of rowsBelow(lines, index, border, cells.length)) {
      for (const [column, cell] of row.entries()) {
        const secrecy = columns[column]
        if (secrecy && holdsSecret(cell, secrecy, isRuled || border !== BORDERS[0])) found.push(cell)
        tableEnd = cell.end
      }
    }
  }
  return found
}
