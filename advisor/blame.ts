import { remember } from '../toolcall/bounded.js'
import type { Cause } from '../toolcall/observation.js'
import { isEdit } from '../toolcall/parameters.js'
import { isCheck, onlyViews } from '../toolcall/shell/roles.js'
import type { Anatomy } from './anatomy.js'
import { changesPath } from './bearing.js'
import type { Knowledge, Lesson } from './knowledge.js'
import { signatureOf } from './lessons.js'
import { assignmentTo, BARE_EQUALS } from './line-parts.js'
import { ANY_STRAY_GLOB, type FoundPart, type Part, part, termOwner, termsOf } from './parts.js'
import { type Step, stepText } from './steps.js'
import { prohibits, tokensOf } from './wording.js'
import { workedAt } from './worked.js'

const MAX_TERM_OWNERS = 500
const GUARDS_A_BRANCH =
  /protected|\bdirect(?:ly)?\b|not allowed|forbidden|(?:never|not|n't|cannot) (?:commit|push|merge)/i

export interface Blame {
  part: FoundPart
  basis: Lesson['basis']
  /** It is about the machine, and so holds in every project. */
  machine?: boolean
  also?: number[]
}

const ofType = ({ parts }: Anatomy, ...types: Part['type'][]) =>
  types.flatMap((type) => parts.filter((found) => found.type === type))

function optionNamed(anatomy: Anatomy, subject: string, output: string): FoundPart | undefined {
  const name = subject.replace(/^-+|=.*/g, '')
  const options = ofType(anatomy, 'option')
  const exact = options.filter(({ value }) => value.replace(/^-+/, '') === name)
  const bundled = options.filter(({ value }) => name.length === 1 && /^-\w/.test(value) && value.includes(name))
  const candidates = exact.length ? exact : bundled
  return candidates.find(({ step }) => output.includes(step?.command.program ?? '')) ?? candidates[0]
}

/** The part that an error of a known kind points at. */
function partNamed(anatomy: Anatomy, { kind, subject = '' }: Cause, output: string): FoundPart | undefined {
  const written = (...types: Part['type'][]) => ofType(anatomy, ...types).find(({ word }) => word === subject)
  const ending = (...types: Part['type'][]) =>
    ofType(anatomy, ...types).find(({ place }) => place?.endsWith(`/${subject}`) || place === subject)
  const shell = anatomy.steps.length > 0
  switch (kind) {
    case 'missing-program':
      return shell
        ? (written('program') ??
            ofType(anatomy, 'program').find(({ value }) => value.replace(/[\d.]+$/, '') === subject.toLowerCase()))
        : ofType(anatomy, 'tool')[0]
    case 'unknown-option':
      return subject.startsWith('-') || !written('command', 'argument')
        ? optionNamed(anatomy, subject, output)
        : written('command', 'argument')
    case 'unknown-command':
      return written('command', 'argument')
    case 'missing-module':
      return written('module', 'command')
    case 'missing-path':
      return shell ? (written('path') ?? ending('path')) : isEdit(anatomy.call) ? undefined : ofType(anatomy, 'path')[0]
    case 'ignored-path':
      return ofType(anatomy, 'folder').find(
        ({ owner, place }) => owner === 'git add' && `/${place}`.endsWith(`/${subject}`),
      )
    case 'unmatched-glob':
      return written('glob')
    case 'directory':
    case 'too-large':
      return ofType(anatomy, 'read')[0]
    default:
      return undefined
  }
}

/** What the shell says that it could not read. */
function syntaxNamed(anatomy: Anatomy, message: string): FoundPart | undefined {
  const reserved = /read-?only variable: (\w+)$|(\w+): readonly variable$/.exec(message)
  const value = reserved
    ? assignmentTo(reserved[1] ?? reserved[2] ?? '')
    : /: =\S* not found$/.test(message) && BARE_EQUALS
  return ofType(anatomy, 'syntax').find((found) => found.value === value)
}

/** The word that an error calls wrong. */
const termIn = (message: string): string | undefined =>
  CALLS_IT_WRONG.test(message)
    ? /['"`]([\w-]{3,60})['"`]|no such \w+: ([\w-]{3,60})$/.exec(message)?.slice(1).find(Boolean)
    : undefined

/** The step of a compound command that most likely failed, where one stands out. */
export function culpritOf(
  knowledge: Knowledge,
  anatomy: Anatomy,
  { kind, message }: Cause,
  output: string,
): Step | undefined {
  const moving = /\bcd:(?:\d+:)? /.test(message) && anatomy.steps.find(({ head }) => head[0] === 'cd')
  if (moving) return moving
  const said = new Set(tokensOf(message))
  const saidElsewhere = new Set(tokensOf(output.match(/^(?:error|fatal)\b.*/gim)?.join(' ') ?? ''))
  const term = termIn(message)
  const stepKey = (step: Step) => anatomy.parts.find((found) => found.type === 'step' && found.step === step)?.key ?? ''
  const clues: ((step: Step) => boolean)[] = [
    ({ command }) => message.startsWith(`${command.program}: `),
    ({ words }) => term !== undefined && termsOf(words.join(' ')).includes(term),
    ({ command }) => !onlyViews(command),
    ({ command }) => kind === 'finding' && isCheck(command),
    ({ head }) => kind === 'conflict' && /^(?:merge|rebase|pull|cherry-pick|stash)$/.test(head[1] ?? ''),
    ({ head }) => head.length > 1 && said.has(head.at(-1) ?? ''),
    ({ head }) => head.length > 1 && saidElsewhere.has(head.at(-1) ?? ''),
    (step) => kind === 'refusal' && tokensOf(stepText(step)).some((token) => token.length > 2 && said.has(token)),
    // These say so when they fail.
    ({ head }) => !/^(?:git add|git fetch|mkdir|touch|chmod|source|\.)$/.test(head.join(' ')),
    (step) => workedAt(knowledge, anatomy.call.project, stepKey(step)) === undefined,
  ]
  let suspects = anatomy.steps.filter(({ works }) => works)
  for (const clue of clues) if (suspects.length > 1 && suspects.some(clue)) suspects = suspects.filter(clue)
  return suspects.length === 1 ? suspects[0] : undefined
}

function mentions(message: string, word: string): boolean {
  const at = word.length < 3 || /^[\d.]+$|^(?:true|false)$/.test(word) ? -1 : message.indexOf(word)
  return at >= 0 && !/[\w/-]/.test(message[at - 1] ?? '') && !/[\w/-]/.test(message[at + word.length] ?? '')
}

const CALLS_IT_WRONG =
  /unknown|not exist|no such|not found|invalid|unsupported|not (?:supported|allowed|permitted|available|valid)|deprecated|removed|unable to fetch/i

/** The options, arguments, parameters and hosts of a call, or of its step at fault, that have never worked here. */
export const untriedParts = (
  knowledge: Knowledge,
  anatomy: Anatomy,
  step?: Step,
  types: Part['type'][] = ['host', 'option', 'parameter', 'argument'],
): FoundPart[] =>
  ofType(anatomy, ...types).filter(
    (found) => (!step || found.step === step) && workedAt(knowledge, anatomy.call.project, found.key) === undefined,
  )

/** What an error of no known kind names: a part that has never worked here, or a word that it quotes from one. */
function partMentioned(knowledge: Knowledge, anatomy: Anatomy, message: string, step?: Step): FoundPart | undefined {
  // An error that repeats the whole command names every part of it, and so none.
  if (anatomy.steps.some(({ command }) => command.args.length > 0 && message.includes(command.text))) return undefined
  const untried = untriedParts(knowledge, anatomy, step)
  // A revision that is unknown now may be there after the next fetch.
  const wrong = CALLS_IT_WRONG.test(message) && !message.includes('unknown revision')
  const turnedAway = /\b(?:401|403|Forbidden)\b/.test(message)
  const named =
    untried.find(
      ({ type, word = '' }) =>
        (type === 'host' && turnedAway) || ((type !== 'argument' || wrong) && mentions(message, word)),
    ) ??
    untried.find(
      ({ type, value }) =>
        type === 'parameter' &&
        /[A-Z_]/.test(value.split('=', 1)[0] ?? '') &&
        mentions(message, value.split('=', 1)[0] ?? ''),
    )
  const term = termIn(message)
  if (named || !term || !wrong) return named
  const holder = untried.find(({ word = '' }) => termsOf(word).includes(term))
  if (!holder) return undefined
  remember(knowledge.termOwners, termOwner(holder), true, MAX_TERM_OWNERS)
  return { ...part('term', termOwner(holder), term), step: holder.step }
}

/** The two lessons of a call that the client turned down: about this very call, and about the error wherever it comes. */
export function rejectionParts({ call, whole }: Anatomy, message: string): Part[] {
  const error = signatureOf(message)
  return [
    part('error', call.tool, whole.value, undefined, `${whole.key} ${error}`),
    part('error', call.tool, '', undefined, error),
  ]
}

/** What to hold responsible for a call that did not work, the most telling first. */
export function blame(knowledge: Knowledge, anatomy: Anatomy, cause: Cause, output: string): Blame[] {
  const { call, whole, steps } = anatomy
  const { kind, message } = cause
  if (kind === 'invalid-input') return rejectionParts(anatomy, message).map((part) => ({ part, basis: 'named' }))

  const syntax = kind === 'other' ? syntaxNamed(anatomy, message) : undefined
  if (syntax) return [{ part: syntax, basis: 'named', machine: true }]
  const named = partNamed(anatomy, cause, output)
  if (named) {
    const local = !named.step?.command.remote && !changesPath(steps, named.step)
    return [
      { part: named, basis: 'named', machine: local && (named.type === 'program' || named.value === ANY_STRAY_GLOB) },
    ]
  }
  if (isEdit(call)) {
    const file = ofType(anatomy, 'edit').map((part): Blame => ({ part, basis: 'whole' }))
    return kind === 'refusal' && prohibits(message) && file.length ? file : [{ part: whole, basis: 'whole' }, ...file]
  }
  const step = culpritOf(knowledge, anatomy, cause, output)
  const own = (type: Part['type']) => ofType(anatomy, type).findLast((found) => step && found.step === step)
  if (kind === 'conflict') return [{ part: own('step') ?? whole, basis: 'whole' }]

  const mentioned =
    kind === 'other' || kind === 'blocked' ? partMentioned(knowledge, anatomy, message, step) : undefined
  if (mentioned) return [{ part: mentioned, basis: 'named' }]
  const branch = own('branch')
  if (
    branch &&
    (kind === 'other' || kind === 'blocked') &&
    GUARDS_A_BRANCH.test(message) &&
    mentions(message.replaceAll('refs/heads/', ''), branch.value)
  )
    return [{ part: branch, basis: 'named' }]
  const scripted = step?.command.stdin !== undefined || kind === 'finding'
  return [
    { part: (scripted ? undefined : own('step')) ?? ofType(anatomy, 'read')[0] ?? { ...whole, step }, basis: 'whole' },
  ]
}
