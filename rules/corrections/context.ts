// What surrounds a prompt. "pnpm please" is no correction by its words, but it is after `npm install` was interrupted.
import { basename } from 'node:path'
import { readCall } from '../../commands/call.js'
import type { SessionState } from '../../session/state.js'
import { isForNow, nominatedIn } from './cues.js'
import { sentencesOf } from './sentences.js'

/** A longer prompt is a new task. */
const MAX_LENGTH = 400
const LAST_STEPS = 5

/** After a stop, these only let the agent go on. */
const GOES_ON =
  /^(?:(?:ok|okay|yes|sorry|oops|please|now|my bad)\b[\s.,!]*)*(?:continue|go on|go ahead|proceed|carry on|resume|retry|try again|do it|never ?mind|$)/i
const OBJECTS =
  /\b(?:no|nope|not|don'?t|wrong|stop|instead|rather|should(?:n'?t)?|leave|alone|hands off|generated|deprecated|only)\b/i
/** "npm test is not passing" reports, and objects to nothing. */
const REPORTS =
  /(?:n't|\bnot|\bno longer) (?:work|pass|run|compil|build|load|found|start|show|exist)|\b(?:fail|error|crash)/i

type Recent = Pick<SessionState, 'stopped' | 'runs' | 'changed' | 'steps'>

/** The programs and files of the session's last steps. */
function namesIn({ runs, changed, steps }: Recent): Set<string> {
  const isRecent = ({ order }: { order: number }) => order > steps - LAST_STEPS
  const commands = runs
    .filter(isRecent)
    .flatMap(({ command }) => readCall({ tool: 'Bash', parameters: { command } }).commands)
  const names = [
    ...commands.map(({ program }) => program),
    ...changed.filter(isRecent).map(({ path }) => basename(path)),
  ]
  // "Go on" and "make it blue" name no program.
  return new Set(names.map((name) => name.toLowerCase()).filter((name) => !/^(|go|make|just|test|open)$/.test(name)))
}

/** The sentences that may state a rule, by their words or by what the agent has just done. */
export function correctionsIn(prompt: string, session: Recent): string[] {
  const cued = nominatedIn(prompt)
  if (cued.length || prompt.length > MAX_LENGTH) return cued
  const sentences = sentencesOf(prompt).filter((sentence) => !isForNow(sentence))
  if (session.stopped) return sentences.filter((sentence) => !GOES_ON.test(sentence) && !sentence.endsWith('?'))
  const text = sentences.join(' ')
  if (!OBJECTS.test(text) || REPORTS.test(text)) return []
  const names = namesIn(session)
  const words = text.toLowerCase().match(/[\w.-]*\w/g) ?? []
  return words.some((word) => names.has(word)) ? [text] : []
}
