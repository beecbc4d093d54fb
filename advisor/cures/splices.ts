import { posix, win32 } from 'node:path'
import { formats } from '../../commands/checks.js'
import { commitsOnlyStaged, gitOf } from '../../commands/git.js'
import { plainProgram } from '../../commands/harmless.js'
import { picksPackage } from '../../commands/jobs.js'
import { isOption, optionName } from '../../commands/options.js'
import { withVariable } from '../../commands/parse.js'
import { folderOf } from '../../commands/places.js'
import { hasTrait, rivalsOf, spellingsOf, writesFile } from '../../commands/programs.js'
import { parseShell } from '../../commands/shell/parse.js'
import type { PlacedCommand, PlacedWord, Span } from '../../commands/shell/spans.js'
import { hasStepTrait } from '../../commands/step-traits.js'
import { quotedIfNeeded } from '../../platform/shell-words.js'
import { escapeRegExp } from '../../toolcall/text.js'
import type { ParsedCall } from '../parts/parsed-call.js'
import type { FoundPart } from '../parts/part.js'
import { isUnquotedGlob } from '../parts/step-parts.js'
import type { Step } from '../parts/steps.js'
import type { Edit } from './cure.js'
import { quoteWord } from './quote.js'
import { placeStep, seenFrom, stepsBefore } from './typed-step.js'

/** Text that takes the place of a span of a command line. */
export type Splice = Span & { text: string }

/** A step of the call in hand, in the line as it was written. */
export interface Site {
  source: string
  parsed: ParsedCall
  step: Step
  placed: PlacedCommand
  found: FoundPart
  /** The steps of the line that get the same correction. */
  along: Step[]
}

export const insert = (pos: number, text: string): Splice => ({ pos, end: pos, text })
const overwrite = ({ pos, end }: Span, text: string): Splice => ({ pos, end, text })

/** A word goes with the spaces before it, and a command's first word with those after it. */
function remove({ source, placed }: Site, word: PlacedWord, leads = word === placed.words[0]): Splice {
  const { pos, end } = word
  if (leads) return { pos, end: end + (/^ */.exec(source.slice(end))?.[0].length ?? 0), text: '' }
  return { pos: source.slice(0, pos).replace(/ {1,80}$/, '').length, end, text: '' }
}

/** PowerShell's parentheses start no subshell. */
const inSubshell = ({ parsed, placed }: Site, text: string): Splice[] | undefined =>
  parsed.call.tool === 'Bash' ? [insert(placed.pos, `(${text} && `), insert(placed.end, ')')] : undefined

function replace(site: Site, { from, to, leads }: Edit & { type: 'replace' }): Splice[] | undefined {
  const { words } = site.placed
  const { path, program, wrappers } = site.step.command
  // What starts `pytest` does not go into `python -m pytest`. What stands in for `python` does so for `python3` too.
  const isStart = (word: string) => !leads || word === path || wrappers.includes(word)
  const fits = (word = '', value: string) =>
    spellingsOf(value).includes(word) || (leads && word === path && isVersionOf(word, value))
  const at = words.findIndex(
    (word, start) => isStart(word.value) && from.every((value, index) => fits(words[start + index]?.value, value)),
  )
  const [first, ...rest] = at < 0 ? [] : words.slice(at, at + from.length)
  // `--old=1` becomes `--new=1`.
  if (!first)
    return [from, to].every((one) => one.length === 1 && isOption(one.join()))
      ? respell(site, { from: from.join(), to: to.join() })
      : undefined
  if (!to.length) return [first, ...rest].map((word) => remove(site, word, at === 0))
  // A `--` before `--nocapture` would hand on the `-p core` after it too.
  const isOwn = ({ value }: PlacedWord) =>
    isOption(value) && (!hasTrait(program, 'nodePackages') || picksPackage(program, optionName(value)))
  if (to[0] === '--' && words.slice(at + from.length).some(isOwn)) return undefined
  const typed = (to.length > 1 && words[at - 1]?.value === to[0] ? to.slice(1) : to).join(' ')
  // A bare `npm install` adds nothing.
  const text = leads && site.step.words.every(isOption) ? typed.replace(/ add$/, ' install') : typed
  return [overwrite(first, text), ...rest.map((word) => remove(site, word)), ...verbOfRival(site, text)]
}

const isVersionOf = (word: string, other: string): boolean =>
  !`${word}${other}`.includes('/') && plainProgram(word) === plainProgram(other)

/** Without its `-C web`, a step has to go there by itself. */
function drop(site: Site, { option }: Edit & { type: 'drop' }): Splice[] | undefined {
  const { placed, step, parsed } = site
  const at = placed.words.findIndex(({ value }) => optionName(value) === option)
  const gone = at < 0 ? [] : placed.words.slice(at, at + (placed.words[at]?.value === option ? 2 : 1))
  if (!gone.length || isOption(gone[1]?.value ?? '')) return undefined
  const args = step.command.args.filter(({ value }) => !gone.some((word) => word.value === value))
  const stays = folderOf({ ...step.command, args }, parsed.call.cwd) === step.folder
  const moved = stays ? [] : inSubshell(site, `cd ${gone.at(-1)?.text}`)
  return moved && [...gone.map((word) => remove(site, word)), ...moved]
}

/** `npm install zod` is `yarn add zod`. */
function verbOfRival({ step, placed }: Site, program: string): Splice[] {
  const verb = placed.words.find(({ value }) => value === step.head[1] && /^(?:install|i)$/.test(value))
  const adds = rivalsOf(step.command.program).includes(program) && step.words.some((word) => !word.startsWith('-'))
  return verb && adds ? [overwrite(verb, 'add')] : []
}

function respell({ placed }: Site, { from, to }: { from: string; to: string }): Splice[] | undefined {
  const name = escapeRegExp(from)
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
  const handedOn = added[0] === '--'
  const own = added.slice(Number(handedOn))
  if (words.some(({ value }) => optionName(value) === optionName(own[0] ?? ''))) return undefined
  const dashes = words.findIndex(({ value }) => value === '--')
  const last = words.at(dashes < 0 || handedOn ? -1 : dashes - 1)
  return last && [insert(last.end, ` ${(dashes < 0 ? added : own).join(' ')}`)]
}

/** `a && ` may stand only where a pipeline starts, and must not change what `||` or `!` applies to. */
function putFirst({ source, step, placed, parsed }: Site, text: string): Splice[] | undefined {
  const { joiner } = step.command
  const negated = /(?:!|\btime) +$/.test(source.slice(Math.max(0, placed.pos - 10), placed.pos))
  // Windows PowerShell has no `&&`.
  if (parsed.call.tool !== 'Bash' && joiner === ';') return [insert(placed.pos, `${text}; `)]
  return joiner === '|' || joiner === '||' || negated || text.includes('||')
    ? undefined
    : [insert(placed.pos, `${text} && `)]
}

/** What a formatter changes after `git add` is not in the commit, though the hook may then pass. */
function putBeforeStaging(site: Site, text: string): Splice[] | undefined {
  const { parsed, step, source } = site
  if (!commitsOnlyStaged(gitOf(step.command)) || !parseShell(text).commands.some(formats)) return putFirst(site, text)
  const staging = stepsBefore(parsed, step).find(({ head }) => hasStepTrait(head, 'stagesFiles'))
  const placed = staging?.folder === step.folder ? placeStep(parsed, staging, source) : undefined
  return staging && placed && putFirst({ ...site, step: staging, placed }, text)
}

function setVariable({ placed, parsed, step }: Site, text: string): Splice[] | undefined {
  const name = optionName(text)
  const set = withVariable(name, text.slice(name.length + 1), parsed.call.tool)
  // PowerShell sets it in a statement of its own, which cannot stand inside a chain.
  const isMisplaced = set.endsWith('; ') && step.command.joiner !== ';'
  const isSet = placed.assignments.some((word) => optionName(word.text) === name)
  return isMisplaced || isSet ? undefined : [insert(placed.pos, set)]
}

function moveTo(site: Site, route: string): Splice[] | undefined {
  const { parsed, step, placed, along } = site
  const cd = `cd ${quotedIfNeeded(route)}`
  const [leader = step] = along
  const later = parsed.steps.slice(parsed.steps.indexOf(leader) + 1).filter((one) => !along.includes(one))
  if (!step.works || writesFile(step.command) || step.command.stdin !== undefined) return undefined
  // `--config=conf/a.ini` would be looked for in the other folder.
  if (placed.words.some(({ value }) => /^--[\w-]+=[\w.-]+\//.test(value))) return undefined
  const paths = placed.words
    .filter(
      ({ value }, index) => (index >= step.head.length || value.includes('/')) && seenFrom(route, value) !== value,
    )
    .map((word) =>
      overwrite(
        word,
        word.text.replace(/^(["']?)(.*)\1$/s, (_, quote, path) => quote + seenFrom(route, path) + quote),
      ),
    )
  // Later steps expect the folder that they had.
  const stays = later.some(
    ({ command }) => command.joiner !== '|' || writesFile(command) || hasStepTrait([command.program], 'copiesOutput'),
  )
  if (!stays && step !== leader) return paths
  const first = stays ? undefined : putFirst(site, cd)
  const own = first ?? inSubshell(site, cd)
  return own && [...own, ...paths]
}

/** A path that follows a route, spelt as the original was: `./src/cart.js` and `../cart.ts` give `./src/cart.ts`. */
export function reroute(path: string, route: string): string {
  const joined = (path.includes('\\') ? win32 : posix).join(path, route)
  return path.startsWith('./') && !joined.startsWith('.') ? `./${joined}` : joined
}

function swapPath({ placed, found }: Site, route: string): Splice[] | undefined {
  const word = placed.words.find(({ value, dynamic, glob }) => value === found.word && !dynamic && !glob)
  const path = word?.value.replace(/^.*?(?=::|$)/, (file) => reroute(file, route))
  // `~` and a program's `./` must stay as they are.
  return word && path
    ? [overwrite(word, path.startsWith('~/') ? `~/${quotedIfNeeded(path.slice(2))}` : quotedIfNeeded(path))]
    : undefined
}

/** What an edit changes in a command line. Nothing if it does not fit the step. */
export function splicesOf(edit: Edit, site: Site): Splice[] | undefined {
  const { placed, found } = site
  switch (edit.type) {
    case 'replace':
      return replace(site, edit)
    case 'drop':
      return drop(site, edit)
    case 'respell':
      return respell(site, edit)
    case 'append':
      return append(site, edit.words)
    case 'variable':
      return setVariable(site, edit.text)
    case 'setup':
    case 'first':
      if (site.step !== (site.along[0] ?? site.step)) return []
      return edit.type === 'first' ? putBeforeStaging(site, edit.text) : putFirst(site, edit.text)
    case 'folder':
      return moveTo(site, edit.route)
    case 'path':
      return swapPath(site, edit.route)
    case 'quote': {
      const words = placed.words.filter((word) =>
        found.word ? isUnquotedGlob(word) && word.value === found.word : /^=./.test(word.text),
      )
      return words.length ? words.map((word) => overwrite(word, quoteWord(word))) : undefined
    }
    case 'reshape':
    case 'parameter':
      return []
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
