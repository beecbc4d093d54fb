// Cures that need no call to show them, because the error says all: quote the word, leave the field out, read less.
import { isInProject } from '../../commands/aims.js'
import { reportsFaults } from '../../commands/checks.js'
import { followingOption, goesToBackground, isServer } from '../../commands/hangs.js'
import { isEveryday } from '../../commands/needs.js'
import { hasTrait } from '../../commands/programs.js'
import { activeCharacters } from '../../commands/shell/active-characters.js'
import { hasStepTrait, optionMeans } from '../../commands/step-traits.js'
import { hasTag, subjectIn } from '../../observer/errors/index.js'
import { quotedIfNeeded } from '../../platform/shell-words.js'
import type { Call } from '../../toolcall/call.js'
import { textOf } from '../../toolcall/parameters.js'
import { rivalAskedFor } from '../lessons/blocks.js'
import type { LearnedState, Probes } from '../lessons/learned-state.js'
import type { Lesson, Match } from '../lessons/lesson-fields.js'
import { workedAt } from '../lessons/successes.js'
import { BACKSLASHES, BACKTICK, BARE_EQUALS, FISH, FROM_THE_TOP, PARENTHESES } from '../parts/line-parts.js'
import { JSON_AS_TEXT, type ParsedCall } from '../parts/parsed-call.js'
import { ANY_STRAY_GLOB, part } from '../parts/part.js'
import type { Patch } from './apply.js'
import type { Edit } from './cure.js'
import { IN_QUOTES } from './quote.js'
import { insert } from './splices.js'
import { placeStep } from './typed-step.js'
import { isCompleted } from './word-changes.js'

/** Enough to go on with, and within the limit even where lines are long. */
const FIRST_LINES = 200
/** A shorter `timeout` is there to end its program, and no mere precaution. */
const PRECAUTION_SECONDS = 20

/** The call in hand. `written` is its input with nothing taken out. */
export interface Site extends Match {
  learned: LearnedState
  parsed: ParsedCall
  written: Call['parameters']
  probes: Probes
}

interface EvidentCure {
  fits(lesson: Lesson): boolean
  /** What to tell, where that holds for every such call. */
  advice?: string
  /** Edits of the kinds that are also learned, or else the change itself. */
  make?(site: Site): Edit[] | Partial<Patch> | undefined
}

const is =
  (...values: string[]) =>
  ({ part }: Lesson) =>
    values.includes(part.value)

const sourceOf = ({ written }: Site): string => textOf(written.command) ?? ''

const wordsAt = (site: Site) =>
  (site.found.step && placeStep(site.parsed, site.found.step, sourceOf(site))?.words) ?? []

function overwriteWord(site: Site, spell: (text: string) => string): Partial<Patch> {
  const words = wordsAt(site).filter(({ value, dynamic }) => value === site.found.word && !dynamic)
  return { splices: words.map(({ pos, end, text }) => ({ pos, end, text: spell(text) })) }
}

/** `cd web` becomes `cd /work/shop/web`, which holds wherever the shell is, and `web/a.ts` becomes `a.ts`. */
function fromHere(site: Site): Partial<Patch> | undefined {
  const { step, word = '' } = site.found
  if (!step) return undefined
  const rest = word.slice(site.parsed.name(step.folder).length + 1)
  if (hasStepTrait(step.head, 'changesFolder'))
    return overwriteWord(site, () => quotedIfNeeded(rest ? `${step.folder}/${rest}` : step.folder))
  return overwriteWord(site, (text) => (text === word && /^[\w.]/.test(rest) ? rest : text))
}

/** `status=$(…); echo $status`, but not `--json status` or `?status=open`. */
function renamed(site: Site): Partial<Patch> {
  const name = subjectIn(site.lesson.message, 'reserved-variable')
  const uses = new RegExp(
    `(?<=(?:^|[;&(\\n]|\\b(?:do|then|else|local) )[ \\t]{0,40})${name}(?==)|(?<=\\$\\{?)${name}\\b`,
    'g',
  )
  const source = sourceOf(site)
  // In a heredoc or a jq filter, the name may be another language's.
  const isForeign = source.includes('<<') || source.includes(`--arg ${name}`)
  const quoted = source.match(/'[^']*'|"[^"]*"/g)?.some((text) => text.startsWith("'") && text.includes(`$${name}`))
  // `(( status ))` reads the variable without a `$`, and that use would keep the old name.
  const isPlain = !isForeign && !quoted && !new RegExp(`\\(\\(|\\[\\[ ${name} |my_${name}`).test(source)
  return { splices: isPlain ? [...source.matchAll(uses)].map(({ index }) => insert(index, 'my_')) : [] }
}

/** The whole path is quoted, since `app/(shop)/[id]` has brackets too. One with a `*` or a variable needs judgement. */
function quotedPaths(site: Site): Partial<Patch> {
  const source = sourceOf(site)
  const { parentheses } = activeCharacters(source)
  const words = [...source.matchAll(/[^\s;|&<>]+/g)].filter(({ 0: word, index }) =>
    parentheses.some((at) => at >= index && at < index + word.length),
  )
  const arePlain = words.every(([word]) => /^[\w@./()[\]:=-]+$/.test(word))
  const splices = words.map(({ 0: word, index }) => ({ pos: index, end: index + word.length, text: `'${word}'` }))
  return { splices: arePlain ? splices : [] }
}

/** `code-reviewer` is listed as `toolkit:code-reviewer`. Failing that, the general one does any job. */
function listedAgent({ lesson, found }: Site): Edit[] | undefined {
  const listed = subjectIn(lesson.message, 'unknown-agent')?.split(', ') ?? []
  const value =
    listed.find((name) => name.endsWith(`:${found.word}`)) ?? listed.find((name) => name.startsWith('general'))
  return value ? [{ type: 'parameter', name: 'subagent_type', value }] : undefined
}

/** Only for a step that ends by itself: the limit may be all that stops `./bin/worker`. */
function withoutTimeout(site: Site): Partial<Patch> | undefined {
  const [wrapper, seconds, program] = wordsAt(site)
  const command = site.found.step?.command
  if (!command || !wrapper || !program || wrapper.value !== site.lesson.part.value) return undefined
  const isPrecaution = Number(seconds?.value.replace(/s$/, '')) >= PRECAUTION_SECONDS
  const isKnownToEnd = reportsFaults(command) || isEveryday(command)
  const ends = isKnownToEnd && !isServer(command) && !followingOption(command) && command.wrappers.length === 1
  const isLimited = site.written.run_in_background !== true && !goesToBackground(site.parsed.call, command)
  return isPrecaution && ends && isLimited ? { splices: [{ pos: wrapper.pos, end: program.pos, text: '' }] } : undefined
}

function versioned({ learned, lesson, parsed, probes }: Site): Edit[] | undefined {
  const [from, to] = [lesson.part.value, `${lesson.part.value}3`]
  const isThere = probes.hasProgram?.(to) ?? workedAt(learned, parsed.call.project, part('program', '', to).key)
  return isThere ? [{ type: 'replace', from: [from], to: [to], leads: true }] : undefined
}

/** A filter that reads the field would get nothing, and not say so. */
function withoutField({ lesson: { part }, found }: Site): Edit[] | undefined {
  const uses = found.step?.words.filter((word) => word.split(/\W/).includes(part.value))
  return uses?.length === 1 ? [{ type: 'respell', from: part.value, to: '' }] : undefined
}

/** `name_path` for a tool that lacks `name_path_pattern`, and `pull_number` for `pullNumber`. */
function withItsName({ lesson: { lacks = '' }, written }: Site): Partial<Patch> | undefined {
  const spaced = (name: string) => name.replace(/_|(?<=[a-z])(?=[A-Z])/g, '-').toLowerCase()
  const [name, other] = Object.keys(written).filter(
    (one) => spaced(one) === spaced(lacks) || isCompleted(spaced(one), spaced(lacks)),
  )
  return name && !other ? { parameters: { [name]: undefined, [lacks]: written[name] } } : undefined
}

function asJson({ lesson, written }: Site): Partial<Patch> | undefined {
  const [name = ''] = lesson.part.value.split('=', 1)
  try {
    return { parameters: { [name]: JSON.parse(String(written[name])) } }
  } catch {
    return undefined
  }
}

/** A search of several places has as much to find without the one that is missing. */
function withoutPlace({ found: { step, word = '' }, parsed }: Site): Edit[] | undefined {
  const places = parsed.parts.filter((other) => other.type === 'path' && other.step === step)
  const [option, before] = step?.words.slice(0, step.words.indexOf(word)).slice(-2) ?? []
  // In `rg a -g b tests`, the word before it is no place.
  const hasOthers = places.some((other) => other.word === before) && !option?.startsWith('-')
  return hasTrait(step?.command.program ?? '', 'searches') && hasOthers
    ? [{ type: 'replace', from: [word], to: [] }]
    : undefined
}

/** Rivals agree on how to run a script and to install, and on little else: `bun test` is not `npm test`. */
function byRival({ lesson: { part, message }, found: { step } }: Site): Edit[] | undefined {
  const [verb = '', rival = ''] = [step?.head[1], rivalAskedFor(message, part.value)]
  const to =
    verb === 'test' && hasTrait(rival, 'nodePackages') ? [rival, 'run'] : /^(?:run|install)$/.test(verb) && [rival]
  return to ? [{ type: 'replace', from: [part.value], to, leads: true }] : undefined
}

/** A `cd` into another project may be the very thing that the hook is there to stop. */
const withoutFolderOption = ({ found: { step, word = '' }, parsed }: Site): Edit[] | undefined =>
  step && isInProject(parsed.name(step.folder)) ? [{ type: 'drop', option: word }] : undefined

const CURES: EvidentCure[] = [
  {
    fits: is(ANY_STRAY_GLOB, BARE_EQUALS),
    advice: IN_QUOTES,
    make: () => [{ type: 'quote' }],
  },
  {
    fits: is(BACKSLASHES),
    advice: IN_QUOTES,
    make: (site) => overwriteWord(site, (text) => (/['"*]|\\[$ ]/.test(text) ? text : `'${text}'`)),
  },
  {
    fits: is(BACKTICK),
    advice: 'the same in single quotes, or with a backslash before each backtick',
    make: (site) => ({ splices: activeCharacters(sourceOf(site)).backticks.map((pos) => insert(pos, '\\')) }),
  },
  { fits: is(PARENTHESES), advice: IN_QUOTES, make: quotedPaths },
  { fits: is(FISH), advice: "the same in sh's syntax: `$(…)`, `&&`, `do … done`" },
  { fits: is(FROM_THE_TOP), advice: 'the same with a path from where the shell is, or a full path', make: fromHere },
  {
    fits: ({ part, message }) => part.type === 'syntax' && hasTag(message, 'reserved-variable'),
    advice: 'the same with another name for the variable',
    make: renamed,
  },
  {
    fits: ({ kind, part, tooManyLines = 0 }) =>
      kind === 'too-large' && part.type === 'read' && tooManyLines >= 2 * FIRST_LINES,
    make: () => [{ type: 'parameter', name: 'limit', value: FIRST_LINES }],
  },
  {
    fits: ({ kind, part }) => kind === 'missing-program' && hasStepTrait([part.value], 'limitsTime'),
    make: withoutTimeout,
  },
  {
    fits: ({ kind, part }) => kind === 'missing-program' && hasStepTrait([part.value], 'alsoNamedWith3'),
    make: versioned,
  },
  { fits: ({ part, message }) => part.type === 'term' && hasTag(message, 'unknown-field'), make: withoutField },
  { fits: ({ message }) => hasTag(message, 'unknown-agent'), make: listedAgent },
  // With a missing path a search still runs, so only a habit is worth a stop.
  {
    fits: ({ kind, by, streak }) =>
      hasTrait(by, 'searches') && (kind === 'unmatched-glob' || (kind === 'missing-path' && streak > 1)),
    make: withoutPlace,
  },
  {
    fits: ({ part }) => part.type === 'style' && optionMeans(part.value.replace(/.* /, ''), 'namesFolder'),
    make: withoutFolderOption,
  },
  {
    fits: ({ kind, part, message }) => kind === 'blocked' && rivalAskedFor(message, part.value) !== undefined,
    make: byRival,
  },
  { fits: ({ lacks }) => lacks !== undefined, make: withItsName },
  { fits: ({ part }) => part.value.endsWith(JSON_AS_TEXT), make: asJson },
]

/** A team-mate's lesson is only told. */
export const evidentCure = (lesson: Lesson): EvidentCure | undefined =>
  lesson.basis === 'named' && !lesson.origins ? CURES.find(({ fits }) => fits(lesson)) : undefined
