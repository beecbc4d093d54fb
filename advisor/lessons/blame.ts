import { reportsFaults } from '../../commands/checks.js'
import { onlyAsks } from '../../commands/needs.js'
import { onlyViews } from '../../commands/programs.js'
import { isFishKeyword } from '../../commands/shell/fish.js'
import { hasStepTrait, optionMeans } from '../../commands/step-traits.js'
import {
  hasTag,
  linesOf,
  parameterFaulted,
  signatureOf,
  silentHookIn,
  statedErrors,
  subjectIn,
  wordCalledWrong,
} from '../../observer/errors/index.js'
import { baseName } from '../../toolcall/locate.js'
import type { Cause } from '../../toolcall/observation.js'
import { commandOf, isEdit } from '../../toolcall/parameters.js'
import {
  assignmentTo,
  BACKSLASHES,
  BACKTICK,
  BARE_EQUALS,
  FISH,
  FROM_THE_TOP,
  PARENTHESES,
} from '../parts/line-parts.js'
import { JSON_AS_TEXT, ofType, type ParsedCall } from '../parts/parsed-call.js'
import { ANY_STRAY_GLOB, type FoundPart, identifiersIn, MAX_LABEL, type Part, part } from '../parts/part.js'
import { revisionNamed } from '../parts/revisions.js'
import { type Step, stepLabel, stepText } from '../parts/steps.js'
import { defers, prohibits, tokensOf } from '../wording.js'
import { partRuledOut } from './blocks.js'
import type { LearnedState } from './learned-state.js'
import type { Lesson } from './lesson-fields.js'
import { changesPath } from './lesson-match.js'
import { furtherVerb, mentions, partMentioned, surplusWord, untriedParts, wordFaulted } from './mentions.js'
import { workedAt } from './successes.js'

export interface Blame {
  part: FoundPart
  basis: Lesson['basis']
  /** It is about the machine, and so holds in every project. */
  machine?: boolean
  alsoNeeds?: number[]
  lacks?: string
}

function optionNamed(parsed: ParsedCall, subject: string, output: string): FoundPart | undefined {
  const name = subject.replace(/^-+|=.*/g, '')
  const options = ofType(parsed, 'option')
  const exact = options.filter(({ value }) => value.replace(/^-+/, '') === name)
  const bundled = options.filter(({ value }) => name.length === 1 && /^-\w/.test(value) && value.includes(name))
  const candidates = exact.length ? exact : bundled
  return candidates.find(({ step }) => output.includes(step?.command.program ?? '')) ?? candidates[0]
}

/** The part that an error of a known kind points at: `--stat` for "unknown flag: --stat". */
function partNamed(parsed: ParsedCall, { kind, subject = '' }: Cause, output: string): FoundPart | undefined {
  const written = (...types: Part['type'][]) => ofType(parsed, ...types).find(({ word }) => word === subject)
  const ending = (...types: Part['type'][]) =>
    ofType(parsed, ...types).find(({ place }) => place?.endsWith(`/${subject}`) || place === subject)
  const shell = parsed.steps.length > 0
  switch (kind) {
    case 'missing-program':
      return shell
        ? (written('program', 'command') ??
            ofType(parsed, 'program').find(({ value }) => value.replace(/[\d.]+$/, '') === subject.toLowerCase()))
        : ofType(parsed, 'tool')[0]
    case 'unknown-option':
      return subject.startsWith('-') || !written('command', 'argument')
        ? optionNamed(parsed, subject, output)
        : written('command', 'argument')
    case 'unknown-command':
      return written('command', 'argument')
    case 'missing-module':
      return written('module', 'command', 'argument')
    case 'missing-path':
      return shell ? (written('path') ?? ending('path')) : isEdit(parsed.call) ? undefined : ofType(parsed, 'path')[0]
    case 'ignored-path':
      return ofType(parsed, 'folder').find(
        ({ owner, place }) => hasStepTrait(owner.split(' '), 'stagesFiles') && `/${place}`.endsWith(`/${subject}`),
      )
    case 'unmatched-glob':
      return written('glob')
    case 'directory':
    case 'too-large':
      return ofType(parsed, 'read')[0]
    default:
      return hasTag(output, 'no-terminal')
        ? ofType(parsed, 'option').find(({ value }) => optionMeans(value, 'wantsTerminal'))
        : undefined
  }
}

/** The slip that explains an error: `status=1` for zsh's "read-only variable: status". */
function slipNamed(parsed: ParsedCall, { kind, message, subject }: Cause): FoundPart | undefined {
  return ofType(parsed, 'syntax').find(({ value, word = '' }) => {
    if (value === BARE_EQUALS) return hasTag(message, 'bare-equals')
    if (value === PARENTHESES) return message.includes('/(') || hasTag(message, 'unparsed')
    // zsh takes `(git rev-parse HEAD)` for a glob.
    if (value === FISH)
      return isFishKeyword(subject ?? '') || /: \([a-z]+ /.test(message) || hasTag(message, 'unparsed')
    if (value === BACKSLASHES) return message.includes(word)
    if (value === FROM_THE_TOP) return kind === 'missing-path' && `/${subject}`.endsWith(`/${word}`)
    if (value !== BACKTICK) return value === assignmentTo(subjectIn(message, 'reserved-variable') ?? '')
    const ranIt = /^missing-p/.test(kind) && commandOf(parsed.call)?.includes(`\`${subject}`)
    return ranIt || hasTag(message, 'unparsed')
  })
}

/** The parameter that a tool's validation turned down, or the tool where one is missing. */
function parameterBlamed(parsed: ParsedCall, output: string): Blame | undefined {
  const name = parsed.steps.length ? undefined : parameterFaulted(output)
  if (!name) return undefined
  const isGiven = name in parsed.call.parameters
  const start = name + (hasTag(output, 'wants-no-string') ? JSON_AS_TEXT : '=')
  const part = ofType(parsed, isGiven ? 'parameter' : 'tool').find(({ value }) => !isGiven || value.startsWith(start))
  return part && { part, basis: 'named', lacks: isGiven ? undefined : name }
}

/** The step of a compound command that most likely failed, where one stands out. */
function culpritOf(
  learned: LearnedState,
  parsed: ParsedCall,
  { kind, message }: Cause,
  output: string,
): Step | undefined {
  const said = new Set(tokensOf(message))
  const saidElsewhere = new Set(tokensOf(statedErrors(linesOf(output)).join(' ')))
  const term = wordCalledWrong(message)
  const stepKey = (step: Step) => parsed.parts.find((found) => found.type === 'step' && found.step === step)?.key ?? ''
  const clues: ((step: Step) => boolean)[] = [
    ({ command }) => message.startsWith(`${command.program}: `),
    ({ words }) => term !== undefined && identifiersIn(words.join(' ')).includes(term),
    ({ head: [program = ''] }) => kind === 'blocked' && said.has(program),
    ({ command }) => !onlyViews(command),
    ({ command }) => !onlyAsks(command),
    ({ command }) => kind === 'finding' && reportsFaults(command),
    ({ head }) => kind === 'conflict' && hasStepTrait(head, 'canConflict'),
    ({ words }) => words.some((word) => word.startsWith('-') && mentions(message, word)),
    ({ head }) => head.length > 1 && said.has(head.at(-1) ?? ''),
    ({ head }) => head.length > 1 && saidElsewhere.has(head.at(-1) ?? ''),
    (step) => kind === 'refusal' && tokensOf(stepText(step)).some((token) => token.length > 2 && said.has(token)),
    ({ head }) => !hasStepTrait(head, 'namesItsFailure'),
    (step) => workedAt(learned, parsed.call.project, stepKey(step)) === undefined,
  ]
  let suspects = parsed.steps.filter(({ works }) => works)
  for (const clue of clues) if (suspects.length > 1 && suspects.some(clue)) suspects = suspects.filter(clue)
  return suspects.length === 1 ? suspects[0] : undefined
}

/** The two lessons of a call that the client turned down: about this very call, and about the error wherever it comes. */
export function rejectionParts({ call, whole }: ParsedCall, message: string): Part[] {
  const error = signatureOf(message)
  return [
    part('error', call.tool, whole.value, undefined, `${whole.key} ${error}`),
    part('error', call.tool, '', undefined, error),
  ]
}

const FOLDER = /([\w./~-]+)(?:\/(?![\w.-]*\w)| (?:folder|directory)\b)|(?:^|\s)(\.?\/[\w/-]+)/g

const foldersIn = (words: string): string[] => [...words.matchAll(FOLDER)].map(([, a, b]) => a ?? b ?? '')

/** The folders of a call that some words name as such: `gen/`, "the gen folder", `./gen`. */
const foldersNamed = (parsed: ParsedCall, words: string): FoundPart[] =>
  ofType(parsed, 'folder').filter(({ value }) => foldersIn(words).some((one) => baseName(one) === baseName(value)))

/** `gen` for "files in gen/ are generated". None for "*.gen.ts in src/ are generated" or "It is generated. Edit src/". */
function foldersProtected(parsed: ParsedCall, message: string): FoundPart[] {
  const files = ['*.', ...ofType(parsed, 'edit').map(({ value }) => baseName(value))]
  const bars = (clause: string) =>
    /\b(?:blocked|denied|refused|touch)\b/i.test(clause) && !/\b(?:instead|use|change)\b/i.test(clause)
  return message
    .split(/[.,;!] /)
    .filter((clause) => hasTag(clause, 'protects-file') || bars(clause))
    .filter((clause) => !files.some((file) => clause.includes(file)))
    .flatMap((clause) => foldersNamed(parsed, clause))
}

/** `gen` for "never edit anything in gen/". `/tmp` for "use ./tmp/" at `/tmp/a.js`, which lies outside the project. */
function folderRuledOut(parsed: ParsedCall, words: string): FoundPart | undefined {
  const folders = ofType(parsed, 'folder')
  const [named] = foldersNamed(parsed, words)
  if (named && (prohibits(words) || named.value.startsWith('/'))) return named
  const redirects = foldersIn(words).length > 0 && /\b(?:use|put|write|save|keep|instead)\b/i.test(words)
  return redirects && folders[0]?.value.startsWith('/') ? folders[0] : undefined
}

/** The branch that an error calls protected, or that a hook's command tests for. */
function branchNamed(branch: FoundPart | undefined, { kind, message }: Cause, output: string): FoundPart | undefined {
  if (!branch || (kind !== 'other' && kind !== 'blocked')) return undefined
  const hook = silentHookIn(output) ?? ''
  const tested = /branch|\bHEAD\b/i.test(hook) && mentions(hook, branch.value)
  const stated = hasTag(message, 'protected-branch') && mentions(message.replaceAll('refs/heads/', ''), branch.value)
  return tested || stated ? branch : undefined
}

/** What to hold responsible for a call that did not work, the most telling first. */
export function blame(learned: LearnedState, parsed: ParsedCall, cause: Cause, output: string, failed?: Step): Blame[] {
  const { call, whole, steps } = parsed
  const { kind, message } = cause
  if (kind === 'invalid-input') return rejectionParts(parsed, message).map((part) => ({ part, basis: 'named' }))

  const ran = kind !== 'refusal' && kind !== 'blocked'
  const slip = ran ? slipNamed(parsed, cause) : undefined
  if (slip) return [{ part: slip, basis: 'named', machine: true }]
  const parameter = ran ? parameterBlamed(parsed, output) : undefined
  if (parameter) return [parameter]
  const inStep =
    failed && partNamed({ ...parsed, parts: parsed.parts.filter(({ step }) => step === failed) }, cause, output)
  const named = revisionNamed(parsed.parts, message) ?? inStep ?? partNamed(parsed, cause, output)
  if (named && kind === 'unknown-option') {
    const blamed = (named.type === 'argument' && surplusWord(learned, named)) || named
    return [{ part: blamed, basis: 'named', alsoNeeds: furtherVerb(learned, parsed, blamed, output) }]
  }
  if (named) {
    const local = !named.step?.command.remote && !changesPath(steps, named.step)
    return [
      { part: named, basis: 'named', machine: local && (named.type === 'program' || named.value === ANY_STRAY_GLOB) },
    ]
  }
  if (isEdit(call)) {
    const edits = ofType(parsed, 'edit')
    const [edited] = hasTag(message, 'protects-file') ? [...foldersProtected(parsed, message), ...edits] : []
    const guarded = kind === 'blocked' && (branchNamed(ofType(parsed, 'branch')[0], cause, output) ?? edited)
    if (guarded) return [{ part: guarded, basis: 'named' }]
    const file = edits.map((part): Blame => ({ part, basis: 'whole' }))
    const folder = kind === 'refusal' && !defers(message) ? folderRuledOut(parsed, message) : undefined
    if (folder)
      return [
        { part: folder, basis: 'named' },
        ...(prohibits(message) ? file : [{ part: whole, basis: 'whole' } as const]),
      ]
    return kind === 'refusal' && prohibits(message) && file.length ? file : [{ part: whole, basis: 'whole' }, ...file]
  }
  const step = failed ?? culpritOf(learned, parsed, cause, output)
  const own = (type: Part['type']) => ofType(parsed, type).findLast((found) => step && found.step === step)
  if (kind === 'conflict') return [{ part: own('step') ?? whole, basis: 'whole' }]

  const faulted = kind === 'other' ? wordFaulted(learned, parsed, cause) : undefined
  if (faulted) return [{ ...faulted, basis: 'named' }]
  const untried = (types: Part['type'][]) => (step ? untriedParts(learned, parsed, step, types) : [])
  const stated =
    branchNamed(own('branch'), cause, output) ??
    (kind === 'blocked' ? partRuledOut(learned, parsed, message, step) : undefined) ??
    (/^(?:other|blocked|unknown-)/.test(kind) ? partMentioned(learned, parsed, message, step) : undefined) ??
    // What a service has withdrawn is gone for every call of the subcommand, unless some have worked.
    (hasTag(message, 'withdrawn')
      ? untried(['command', 'form']).find(({ value, type }) => type === 'form' || value === step?.head.join(' '))
      : undefined) ??
    (hasTag(message, 'wrong-form') ? untried(['form'])[0] : undefined)
  if (stated) return [{ part: stated, basis: 'named' }]
  // A call is known by the steps that do its work, and `go test | grep '--- FAIL'` says nothing against `go test`.
  const speakers = steps.filter(({ command }) => message.startsWith(`${command.program}: `))
  if (speakers.length && speakers.every(({ works, command }) => !works && command.pipedFrom)) return []
  const scripted = step?.command.stdin !== undefined || kind === 'finding'
  const value = step && steps.length > 1 ? stepLabel(step).slice(0, MAX_LABEL) : whole.value
  return [
    {
      part: (scripted ? undefined : own('step')) ?? ofType(parsed, 'read')[0] ?? { ...whole, step, value },
      basis: 'whole',
    },
  ]
}
