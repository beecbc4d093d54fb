import type { Proposal } from '../toolcall/call.js'
import type { Report } from '../toolcall/observation.js'
import { commandOf } from '../toolcall/parameters.js'
import { diagnosticsOnly, withoutCredentialLines } from './credential-output.js'
import { exposesCredentials, learnAssigned, learnFrom, withoutCredentialContent } from './credential-use.js'
import { keepEnds, keepStart } from './excerpt.js'
import { loneGeneratedWords, MIN_NOISE_IN_OUTPUT, randomWords } from './random-words.js'
import { byStart, mask, redact } from './redact.js'
import { createRedactor, type Redactor } from './redactor.js'
import { noteSecrets } from './seen.js'
import { spokenSecrets } from './spoken.js'
import { sanitiseFields } from './structured.js'

/** Errors stand at either end of an output, and a shell call may have failed whatever its exit status. */
const MAX_OUTPUT = 2048
const MAX_SUCCESSFUL_OUTPUT = 216
const MAX_NOTE = 2048
const MAX_SERVICES = 50
const MAX_SERVICE_NAME = 200
/** In a longer output, a word on its own line may be another command's: `cat .env; git branch`. */
const FEW_LINES = /^(?:.*\r?\n){0,2}.*\s*$/
/** A refusal may arrive as a failure, in the client's sentence. */
const QUOTES_PERSON = /the user said:|reason for the rejection:|(?:following|user) feedback:/i

/** A tool's or a branch's name may well look random: `mcp__k3x9…__search`. */
const redactName = (name: string): string => redact(name, Number.POSITIVE_INFINITY)

function sanitised<Stated extends Proposal>(call: Stated, redactor: Redactor): Stated {
  const clean = { ...call, parameters: sanitiseFields(withoutCredentialContent(call, redactor), redactor) }
  if (call.context) clean.context = sanitiseFields(call.context, redactor)
  clean.tool = redactName(call.tool)
  if (call.branch) clean.branch = redactName(call.branch)
  // A caller may name a project by its remote, password and all.
  if (call.project?.includes('@')) clean.project = redact(call.project)
  return clean
}

/** An id that the call itself holds stays, so that an error which names it can still be traced to it. */
export function withoutRandomWords(output: string, parameters: unknown): string {
  const words = [...randomWords(output, MIN_NOISE_IN_OUTPUT), ...loneGeneratedWords(output)].sort(byStart)
  const stated = words.length ? JSON.stringify(parameters) : ''
  const unstated = words.filter(({ start, end }) => !stated.includes(output.slice(start, end)))
  return unstated.length ? redact(mask(output, unstated)) : output
}

function withoutSpokenSecrets(words: string, redactor: Redactor, parameters: unknown): string {
  const secrets = spokenSecrets(words, JSON.stringify(parameters))
  for (const { start, end } of secrets) redactor.learn(words.slice(start, end))
  return secrets.length ? mask(words, secrets) : words
}

function keptOutput(report: Report, output: string, redactor: Redactor, keptParameters: unknown): string {
  const worked = report.outcome === 'SUCCESS' || report.outcome === 'ROLLED_BACK'
  const hasRun = worked || report.outcome === 'UNKNOWN'
  const exposes = exposesCredentials(report)
  if (report.tool === 'Read' && hasRun && !exposes) return ''
  if (exposes) learnAssigned(output, redactor)
  let clean = redactor.clean(output)
  if (exposes && hasRun && output.length <= MAX_OUTPUT && FEW_LINES.test(output)) learnFrom(output, redactor)
  if (report.tool === 'Read' && hasRun) return ''
  if (report.outcome === 'REFUSED' || (!hasRun && QUOTES_PERSON.test(clean)))
    clean = withoutSpokenSecrets(clean, redactor, keptParameters)
  clean = withoutRandomWords(clean, keptParameters)
  const safe = exposes ? diagnosticsOnly(clean, worked) : withoutCredentialLines(clean)
  return worked && commandOf(report) === undefined ? keepStart(safe, MAX_SUCCESSFUL_OUTPUT) : keepEnds(safe, MAX_OUTPUT)
}

/** The call as it may be stored: without secrets, and with excerpts in place of file contents. Idempotent. */
export function sanitiseCall<Stated extends Proposal>(call: Stated): Stated {
  const redactor = createRedactor()
  const clean = sanitised(call, redactor)
  noteSecrets(redactor.known)
  return clean
}

/** The same for a finished call. `error` becomes `output`, which keeps its start and its end. Idempotent. */
export function sanitiseReport<Stated extends Report>(report: Stated, redactor = createRedactor()): Stated {
  const note = (text: string, limit = MAX_NOTE) => keepStart(redactor.clean(text), limit)
  const clean = sanitised(report, redactor)
  const { output, error, lessons_learned, advice, services_invoked } = report
  const said = error && output && error !== output ? `${output}\n${error}` : output || error || ''
  clean.output = keptOutput(report, said, redactor, clean.parameters)
  delete clean.error
  if (lessons_learned) clean.lessons_learned = note(lessons_learned)
  if (advice?.text) clean.advice = { ...advice, text: note(advice.text) }
  if (services_invoked) {
    clean.services_invoked = services_invoked.slice(0, MAX_SERVICES).map((name) => note(name, MAX_SERVICE_NAME))
  }
  noteSecrets(redactor.known)
  return clean
}
