import { posix } from 'node:path'
import { withShortMessage } from '../../commands/commit-traits.js'
import { endsByItself } from '../../commands/hangs.js'
import { areAlike, isHarmlessVariable, onlyChecks, onlyReads } from '../../commands/harmless.js'
import { type Job, jobOf, onlyAsks } from '../../commands/needs.js'
import { isOption, optionName } from '../../commands/options.js'
import { progressOf } from '../../observer/troubles.js'
import { detached } from '../../toolcall/bounded.js'
import { baseName } from '../../toolcall/locate.js'
import type { Observation } from '../../toolcall/observation.js'
import type { ParsedCall } from '../parts/parsed-call.js'
import type { Part } from '../parts/part.js'
import { type Step, typed } from '../parts/steps.js'
import { isAskedFor } from '../wording.js'
import { isVerbUnknown, purposeOf } from './attempt.js'
import type { Edit, Failed, Guess } from './cure.js'
import { isBypass, isSafeToQuote, keepsFolder, keepsTarget } from './guard.js'
import { isCut, seenFrom, setupCommand, setupOf, wordsOf } from './typed-step.js'
import { isCompleted } from './word-changes.js'

/** The step as it could be typed again, with what set up its shell. */
export function shown(failed: Failed, parsed: ParsedCall, step: Step, edits: Edit[]): string {
  const own = withShortMessage(step.command, step.head) ?? typed(step, failed.folder)
  const isNeeded = (text: string) => edits.some((edit) => 'text' in edit && edit.text.includes(text))
  const setup = [...failed.exported, ...setupOf(parsed, step)].filter(isNeeded)
  const [, cd = '', rest = own] = /^(cd \S+ && )(.*)/s.exec(own) ?? []
  return cd + [...setup.map(setupCommand), rest].join(' && ')
}

/** Whether the step has all the words of the failed one, or the error accounts for those that it has in their place. */
function keepsWords({ attempt, folder = '.' }: Failed, step: Step): boolean {
  const { job, suggested, blamed, state, error } = attempt
  // `TARGET=orders ./sync.sh` is no way to `TARGET=shop ./sync.sh`.
  const isReplaced = (text: string) => !isHarmlessVariable(optionName(text)) && !step.command.text.includes(text)
  if (attempt.typed?.variables.some(isReplaced)) return false
  const said = ({ names, script, words }: Job) =>
    [...names.join(' ').split(' '), baseName(script?.path ?? ''), ...words].filter(Boolean)
  const old = said(job).map((word) => seenFrom(posix.relative(`/${folder}`, `/${step.folder}`), word))
  const now = said(jobOf(step.command))
  const spoken = [...now, ...wordsOf(step).map(baseName)]
  const added = now.filter((word) => !old.includes(word))
  const gone = old.filter((word, at) => !spoken.some((one) => (at ? one === word : areAlike(word, one))))
  if (!gone.length || (added.length > 0 && added.every((word) => suggested.includes(word)))) return true
  if (state === 'timeout') return endsByItself(added.join(), gone.join())
  if (state === 'stopped') return isAskedFor(error, added.slice(0, 1)) || gone.join() === blamed
  // There is no `migrate`, and so `db:migrate` is what was meant. `deploy` is not what `deploy-preview` meant.
  return isVerbUnknown(attempt) && gone.join() === blamed && added.length === 1 && isCompleted(blamed, added.join())
}

/** A step that writes is shown only for one that it stands for. `helm upgrade` is no way to `helm upgrade --validate-only`. */
export function mayBeShown(failed: Failed, step: Step, text: string, part?: Part): boolean {
  const { attempt, tool } = failed
  const as = (command: string) => ({ tool, parameters: { command } })
  const keepsItsTarget = (line: string) => keepsTarget(as(attempt.line), as(line))
  if (!keepsFolder(attempt.entered, step) || isCut(text)) return false
  if (!isSafeToQuote(text) && !keepsItsTarget(text)) return false
  const isHarmless = part?.type === 'term' || onlyReads(step.command) || onlyChecks(step.command)
  return isHarmless || keepsItsTarget(step.command.text) || keepsWords(failed, step)
}

/** `git add a.ts` for a blocked `git add -A`. A step with an option or a variable of its own may be a way round the hook. */
export function plainerThan(blocked: string, { steps }: ParsedCall): string | undefined {
  const isPlain = ({ words, command }: Step) => !words.some(isOption) && !Object.keys(command.env).length
  const step = steps.find(
    (one) => one.head.length > 1 && `${blocked} `.includes(`${one.head.join(' ')} `) && isPlain(one),
  )
  const text = step && typed(step)
  return text && !isCut(text) && isSafeToQuote(text) ? text : undefined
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
