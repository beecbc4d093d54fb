import { withShortMessage } from '../../commands/commit-traits.js'
import { endsByItself } from '../../commands/hangs.js'
import { areAlike, onlyChecks, onlyReads } from '../../commands/harmless.js'
import { type Job, jobOf, onlyAsks } from '../../commands/needs.js'
import { progressOf } from '../../observer/troubles.js'
import { detached } from '../../toolcall/bounded.js'
import { baseName } from '../../toolcall/locate.js'
import type { Observation } from '../../toolcall/observation.js'
import type { ParsedCall } from '../parts/parsed-call.js'
import type { Part } from '../parts/part.js'
import { type Step, typed } from '../parts/steps.js'
import { isAskedFor } from '../wording.js'
import { purposeOf } from './attempt.js'
import type { Edit, Failed, Guess } from './cure.js'
import { isBypass, isSafeToQuote, keepsFolder, keepsTarget } from './guard.js'
import { isAssignment, seenFrom, setupOf, wordsOf } from './typed-step.js'
import { isCompleted } from './word-changes.js'

/** The step as it could be typed again, with what set up its shell. */
export function shown(failed: Failed, parsed: ParsedCall, step: Step, edits: Edit[]): string {
  const own = withShortMessage(step.command, step.head) ?? typed(step, failed.folder)
  const isNeeded = (text: string) => edits.some((edit) => 'text' in edit && edit.text.includes(text))
  const setup = [...failed.exported, ...setupOf(parsed, step)].filter(isNeeded)
  const [, cd = '', rest = own] = /^(cd \S+ && )(.*)/s.exec(own) ?? []
  return cd + [...setup.map((text) => (isAssignment(text) ? `export ${text}` : text)), rest].join(' && ')
}

/**
 * A step that writes is shown only if it has all the words of the failed one, or the error asked for its new ones.
 * `helm upgrade` is no way to `helm upgrade --validate-only`.
 */
export function mayBeShown({ attempt, tool }: Failed, step: Step, text: string, part?: Part, route = '.'): boolean {
  const as = (command: string) => ({ tool, parameters: { command } })
  if (!keepsFolder(attempt.entered, step)) return false
  if (/…(?: && |$)/.test(text) || (!isSafeToQuote(text) && !keepsTarget(as(attempt.line), as(text)))) return false
  if (
    part?.type === 'term' ||
    onlyReads(step.command) ||
    onlyChecks(step.command) ||
    keepsTarget(as(attempt.line), as(step.command.text))
  )
    return true
  const said = ({ names, script, words }: Job) =>
    [...names.join(' ').split(' '), baseName(script?.path ?? ''), ...words].filter(Boolean)
  const old = said(attempt.job).map((word) => seenFrom(route, word))
  const now = said(jobOf(step.command))
  const spoken = [...now, ...wordsOf(step).map(baseName)]
  const added = now.filter((word) => !old.includes(word))
  const gone = old.filter((word, at) => !spoken.some((one) => (at ? one === word : areAlike(word, one))))
  const isProposed = added.length > 0 && added.every((word) => attempt.suggested.includes(word))
  // There is no `migrate`, and so `db:migrate` is what was meant. `deploy` is not what `deploy-preview` meant.
  const isFullName =
    (attempt.kind === 'unknown-command' || attempt.job.names.some((name) => name.endsWith(` ${gone[0]}`))) &&
    gone.length === 1 &&
    added.length === 1 &&
    gone[0] === attempt.blamed &&
    isCompleted(gone[0] ?? '', added[0] ?? '')
  return (
    !gone.length ||
    isProposed ||
    isFullName ||
    (attempt.state === 'timeout' && endsByItself(added.join(), gone.join())) ||
    (attempt.state === 'stopped' && (isAskedFor(attempt.error, added.slice(0, 1)) || gone.join() === attempt.blamed))
  )
}

/** What another project hears: the program, and nothing of what it was used on. */
export function portableText({ head, command }: Step, part?: Part): string | undefined {
  if (part?.type === 'glob') return 'the same without the bare glob; put the pattern in quotes'
  return command.path.includes('/') ? undefined : head.slice(0, head.indexOf(part?.value ?? '') + 1 || 1).join(' ')
}

/** The one step of a call that words could not pair with a failure just before it, for its purpose to decide. */
export function guessOf(failed: Failed, observation: Observation, parsed: ParsedCall): Guess | undefined {
  const { attempt, tries, steps } = failed
  const { id, project } = observation
  const purpose = purposeOf(observation)
  if (!attempt.purpose || !purpose || tries > 1 || steps.length || !/^(?:failed|broken)$/.test(attempt.state))
    return undefined
  const [step, other] = parsed.steps.filter(({ works }) => works)
  if (!step || other || step.command.remote || step.command.text === attempt.line || onlyAsks(step.command))
    return undefined
  const text = typed(step, failed.folder)
  const isFit =
    progressOf(observation, parsed.steps, step) === 'worked' && !isBypass(observation) && mayBeShown(failed, step, text)
  return isFit ? detached({ text, evidence: id, project, purposes: [attempt.purpose, purpose] }) : undefined
}
