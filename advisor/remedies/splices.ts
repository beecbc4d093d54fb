import { posix, win32 } from 'node:path'
import { rivalsOf, writesFile } from '../../commands/programs.js'
import type { PlacedCommand, PlacedWord, Span } from '../../commands/shell/spans.js'
import type { ParsedCall } from '../parts/parsed-call.js'
import type { FoundPart } from '../parts/part.js'
import type { Step } from '../parts/steps.js'
import { quoteWord } from './quote.js'
import type { Edit } from './remedy.js'
import { optionName, seenFrom } from './typed-step.js'

/** Text that takes the place of a span of a command line. */
export type Splice = Span & { text: string }

/** A step of the call in hand, in the line as it was written. */
export interface Site {
  source: string
  parsed: ParsedCall
  step: Step
  placed: PlacedCommand
  found: FoundPart
}

const insert = (pos: number, text: string): Splice => ({ pos, end: pos, text })
const overwrite = ({ pos, end }: Span, text: string): Splice => ({ pos, end, text })

export const shellWord = (value: string): string =>
  /^[\w@%+=:,./-]+$/.test(value) ? value : `'${value.replaceAll("'", "'\\''")}'`

/** A word goes with the spaces before it, and a command's first word with those after it. */
function remove({ source, placed }: Site, word: PlacedWord, leads = word === placed.words[0]): Splice {
  const { pos, end } = word
  if (leads) return { pos, end: end + (/^ */.exec(source.slice(end))?.[0].length ?? 0), text: '' }
  return { pos: source.slice(0, pos).replace(/ {1,80}$/, '').length, end, text: '' }
}

function replace(site: Site, { from, to }: { from: string[]; to: string[] }): Splice[] | undefined {
  const { words } = site.placed
  const at = words.findIndex((_, start) => from.every((value, index) => words[start + index]?.value === value))
  const [first, ...rest] = at < 0 ? [] : words.slice(at, at + from.length)
  if (!first) return undefined
  if (!to.length) return [first, ...rest].map((word) => remove(site, word, at === 0))
  const text = (to.length > 1 && words[at - 1]?.value === to[0] ? to.slice(1) : to).join(' ')
  return [overwrite(first, text), ...rest.map((word) => remove(site, word)), ...verbOfRival(site, text)]
}

/** `npm install zod` is `yarn add zod`. */
function verbOfRival({ step, placed }: Site, program: string): Splice[] {
  const verb = placed.words.find(({ value }) => value === step.head[1] && /^(?:install|i)$/.test(value))
  const adds = rivalsOf(step.command.program).includes(program) && step.words.some((word) => !word.startsWith('-'))
  return verb && adds ? [overwrite(verb, 'add')] : []
}

function respell({ placed }: Site, { from, to }: { from: string; to: string }): Splice[] | undefined {
  const name = from.replace(/\W/g, '\\$&')
  const pattern = new RegExp(to ? `(?<![\\w-])${name}(?![\\w/-]|\\.\\w)` : `,${name}(?![\\w-])|(?<![\\w-])${name},`)
  // In `git log master -m "merge master"`, the message is not a name.
  const splices = placed.words
    .filter(({ text, value }) => !/\s/.test(value) && pattern.test(text))
    .map((word) =>
      overwrite(
        word,
        word.text.replace(pattern, () => to),
      ),
    )
  return splices.length ? splices : undefined
}

function append({ placed: { words } }: Site, added: string[]): Splice[] | undefined {
  if (words.some(({ value }) => optionName(value) === optionName(added[0] ?? ''))) return undefined
  const dashes = words.findIndex(({ value }) => value === '--')
  const last = words.at(dashes < 0 ? -1 : dashes - 1)
  return last && [insert(last.end, ` ${added.join(' ')}`)]
}

/** `a && ` may stand only where a pipeline starts, and must not change what `||` or `!` applies to. */
function putFirst({ source, step, placed }: Site, text: string): Splice[] | undefined {
  const { joiner } = step.command
  const negated = /(?:!|\btime) +$/.test(source.slice(Math.max(0, placed.pos - 10), placed.pos))
  return joiner === '|' || joiner === '||' || negated ? undefined : [insert(placed.pos, `${text} && `)]
}

function moveTo(site: Site, route: string): Splice[] | undefined {
  const { parsed, step, placed } = site
  const cd = `cd ${shellWord(route)}`
  const later = parsed.steps.slice(parsed.steps.indexOf(step) + 1)
  if (writesFile(step.command) || step.command.stdin !== undefined) return undefined
  const paths = placed.words
    .filter(({ value, text }, index) => value === text && (index >= step.head.length || value.includes('/')))
    .filter(({ value }) => seenFrom(route, value) !== value)
    .map((word) => overwrite(word, seenFrom(route, word.value)))
  // Later steps expect the folder that they had.
  const stays = later.some(({ command }) => command.joiner !== '|' || writesFile(command) || command.program === 'tee')
  const first = stays ? undefined : putFirst(site, cd)
  return first ? [...first, ...paths] : [insert(placed.pos, `(${cd} && `), ...paths, insert(placed.end, ')')]
}

/** A path that follows a route, spelt as the original was: `./src/cart.js` and `../cart.ts` give `./src/cart.ts`. */
export function reroute(path: string, route: string): string {
  const joined = (path.includes('\\') ? win32 : posix).join(path, route)
  return path.startsWith('./') && !joined.startsWith('.') ? `./${joined}` : joined
}

function swapPath({ placed, found }: Site, route: string): Splice[] | undefined {
  const word = placed.words.find(({ value, dynamic, glob }) => value === found.word && !dynamic && !glob)
  const path = word && reroute(word.value, route)
  // `~` and a program's `./` must stay as they are.
  return word && path
    ? [overwrite(word, path.startsWith('~/') ? `~/${shellWord(path.slice(2))}` : shellWord(path))]
    : undefined
}

/** What an edit changes in a command line. Nothing if it does not fit the step. */
export function splicesOf(edit: Edit, site: Site): Splice[] | undefined {
  const { placed, found } = site
  switch (edit.type) {
    case 'replace':
      return replace(site, edit)
    case 'respell':
      return respell(site, edit)
    case 'append':
      return append(site, edit.words)
    case 'variable':
      return placed.assignments.some(({ text }) => optionName(text) === optionName(edit.text))
        ? undefined
        : [insert(placed.pos, `${edit.text} `)]
    case 'setup':
      return putFirst(site, edit.text)
    case 'folder':
      return moveTo(site, edit.route)
    case 'path':
      return swapPath(site, edit.route)
    case 'quote': {
      const words = placed.words.filter((word) =>
        found.word ? word.glob && word.value === found.word : /^=./.test(word.text),
      )
      return words.length ? words.map((word) => overwrite(word, quoteWord(word))) : undefined
    }
    case 'parameter':
      return undefined
  }
}

/** The line with its splices made. Of two that overlap, the earlier one counts. */
export function spliced(source: string, splices: Splice[]): string {
  const distinct = new Map(splices.map((splice) => [JSON.stringify(splice), splice]))
  let [line, done] = ['', 0]
  for (const { pos, end, text } of [...distinct.values()].sort((a, b) => a.pos - b.pos || a.end - b.end)) {
    if (pos < done) continue
    line += source.slice(done, pos) + text
    done = end
  }
  return line + source.slice(done)
}
