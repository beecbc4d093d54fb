import { number } from '../../stats/text.js'
import { box, type Child, fill, h, prose, span } from '../dom.js'
import { linkWith } from '../place.js'

export type Tone = 'plain' | 'good' | 'warn' | 'bad' | 'accent'

export const badge = (text: string, tone: Tone = 'plain'): HTMLElement => span(`badge ${tone}`, text)

/** Short facts on one line, with a dot between them. */
export const facts = (...items: Child[]): HTMLElement =>
  span(
    'facts',
    items.filter(Boolean).map((item) => span('', item)),
  )

/** Stands in for a whole page. */
export const notice = (title: string, text: string, ...more: Child[]): HTMLElement =>
  box('card notice', h('h1', {}, title), h('p', {}, prose(text)), more)

/** Stands in for a list or a chart, and says what would fill it. */
export const nothing = (text: string): HTMLElement => h('p', { className: 'nothing' }, prose(text))

export const heading = (tag: 'h1' | 'h2', title: string, ...beside: Child[]): HTMLElement =>
  box('heading', h(tag, {}, title), beside)

export const failure = (error: unknown): HTMLElement =>
  h('p', { className: 'error', role: 'alert' }, prose(error instanceof Error ? error.message : String(error)))

export function select(
  id: string,
  label: string,
  choices: (readonly [value: string, name: string])[],
  chosen: string | undefined,
  choose: (value: string) => void,
): HTMLSelectElement {
  const options = choices.map(([value, name]) => h('option', { value, selected: value === chosen }, name))
  const element = h('select', { id, ariaLabel: label, onchange: () => choose(element.value) }, options)
  return element
}

/** Columns after the first `words` hold numbers. */
export function table(caption: string, heads: string[], rows: Child[][], words = 1): HTMLElement {
  const className = (column: number) => (column < words ? '' : 'number')
  const head = heads.map((name, column) => h('th', { scope: 'col', className: className(column) }, name))
  const body = rows.map((cells) =>
    h(
      'tr',
      {},
      cells.map((cell, column) => h('td', { className: className(column) }, cell)),
    ),
  )
  return box('scrolls', h('table', { ariaLabel: caption }, h('thead', {}, h('tr', {}, head)), h('tbody', {}, body)))
}

/** Its body is made when it is first opened. */
export function disclosure(className: string, summary: Child, body: () => Child | Promise<Child>): HTMLDetailsElement {
  const inside = box('inside')
  const details = h('details', {}, h('summary', { className }, summary), inside)
  details.addEventListener('toggle', async () => fill(inside, await Promise.resolve(body()).catch(failure)), {
    once: true,
  })
  return details
}

export function pager(offset: number, limit: number, total: number): Child {
  if (total <= limit && !offset) return undefined
  const link = (text: string, to: number) => h('a', { className: 'button', href: linkWith({ offset: to }) }, text)
  return h(
    'nav',
    { className: 'pager', ariaLabel: 'Pages' },
    span(
      'muted',
      `${number(Math.min(total, offset + 1))} to ${number(Math.min(total, offset + limit))} of ${number(total)}`,
    ),
    offset > 0 && link('Previous', Math.max(0, offset - limit)),
    offset + limit < total && link('Next', offset + limit),
  )
}
