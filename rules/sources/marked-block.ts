import { Fault } from '../../toolcall/fault.js'
import { itemsIn } from '../wording/markdown.js'

const START = '<!-- advisor rules: start -->'
const END = '<!-- advisor rules: end -->'
const HEADING = '## Rules learned from past sessions'

export const REMEDY_LEAD = ' What worked: '

/** "Never run `a`. What worked: `b`." gives "Never run `a`.", which stays the same when a new remedy is learned. */
export const withoutRemedy = (text: string): string => text.split(REMEDY_LEAD, 1)[0] ?? ''

/** Markers count only on a line of their own, so that prose may mention them. */
const offsetsOf = (text: string, marker: string): number[] =>
  [...text.matchAll(new RegExp(`(?<=^\uFEFF?)[ \t]*${marker}[ \t]*$`, 'gm'))].map(({ index }) => index)

function blockIn(text: string): { start: number; end: number } | 'none' | 'broken' {
  const [[start, ...starts], [end, ...ends]] = [offsetsOf(text, START), offsetsOf(text, END)]
  if (start === undefined && end === undefined) return 'none'
  return start === undefined || end === undefined || start > end || starts.length || ends.length
    ? 'broken'
    : { start, end }
}

/** The rules in a file's marked block. */
export function rulesIn(text: string): string[] {
  const block = blockIn(text)
  return typeof block === 'string' ? [] : itemsIn(text.slice(block.start, block.end))
}

/** The rest of the file, each line where it was. The person chose to have the block's rules read, and not enforced. */
export function withoutBlock(text: string): string {
  const block = blockIn(text)
  return typeof block === 'string'
    ? text
    : text.slice(0, block.start) + text.slice(block.start, block.end).replace(/[^\r\n]+/g, '') + text.slice(block.end)
}

/** The file with a rule added to its marked block, which is made if need be. It only ever inserts. */
export function withRule(text: string, rule: string): string {
  if (/[\p{Cc}\p{Cf}\p{Zl}\p{Zp}<>]/u.test(rule))
    throw new Fault('unsafe_rule', 'a rule must be one line of plain text')
  const block = blockIn(text)
  if (block === 'broken') throw new Fault('broken_block', `it must have one line ${START}, and then one line ${END}`)
  if (rulesIn(text).map(withoutRemedy).includes(withoutRemedy(rule))) return text
  const newline = text.includes('\r\n') ? '\r\n' : '\n'
  if (block !== 'none') return `${text.slice(0, block.end)}- ${rule}${newline}${text.slice(block.end)}`
  const gap = /^\uFEFF?$|\n\r?\n$/.test(text) ? [] : text.endsWith('\n') ? [''] : ['', '']
  return text + [...gap, START, HEADING, '', `- ${rule}`, END, ''].join(newline)
}
