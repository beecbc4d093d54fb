import { checksRunBy } from '../../commands/checks.js'
import { messagesIn } from '../../rules/index.js'
import { reduce } from '../../session/reduce.js'
import type { SessionState } from '../../session/state.js'
import type { GatesSettings, Mode } from '../../settings/gates.js'
import type { Verdict } from '../../toolcall/decision.js'
import type { Gate } from '../gate.js'
import { isOn, modeOf, verdictOf } from '../verdicts.js'
import { type ClaimObjection, objectionsTo } from './objections.js'
import { isCheck } from './topics.js'

const MAX_VERDICTS = 5

/** Objections to claims that may well be true are only recorded, unless the user has set a mode for their rule. */
const speaks = ({ rule, mayHold }: ClaimObjection, { claims }: GatesSettings): boolean =>
  !mayHold || Object.entries(claims.rules).some(([name, own]) => name === rule && own?.mode)

export interface TurnEnd {
  message: string
  session: SessionState
  agent_id?: string
  settings: GatesSettings
}

/** What is wrong with a turn's last message. `deny` sends it back to the model, and `note` is only recorded. */
export function judgeTurnEnd({ message, session, agent_id, settings }: TurnEnd): Verdict[] {
  if (!isOn(settings.claims)) return []
  const verdicts = objectionsTo(message, session, agent_id).flatMap((objection) => {
    const stated = modeOf(settings, 'claims', objection.rule)
    const mode: Mode = stated === 'off' || speaks(objection, settings) ? stated : 'warn'
    return mode === 'off' ? [] : { ...verdictOf('claims', objection, mode), claim: objection.claim }
  })
  return verdicts.sort((a, b) => a.action.localeCompare(b.action)).slice(0, MAX_VERDICTS)
}

/** Holds the message of a commit or a pull request against the session's checks. */
export const claims: Gate = {
  name: 'claims',
  readsCommands: false,
  judge(input) {
    const { commands, session, settings, call, place } = input
    if (place === 'check') return []
    return messagesIn(input).flatMap(({ text, command }) => {
      // In `npm test && git commit -m "Tests pass"`, the run that decides is yet to come.
      const toCome = commands
        .slice(
          0,
          commands.findIndex((one) => one.text === command),
        )
        .flatMap(checksRunBy)
      // A commit's message may tell of work from an earlier session, or of a job whose end no hook reported.
      return objectionsTo(text, { ...reduce(session, { type: 'jobs-ended' }), seenWhole: false }, call.agent_id)
        .filter((objection) => isCheck(objection.topic) && speaks(objection, settings))
        .filter(({ topic }) => !toCome.some(({ kind }) => kind === topic || [kind, topic].includes('mixed')))
        .map((objection) => ({ ...objection, command }))
    })
  },
}
