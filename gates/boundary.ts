import type { Access } from '../commands/accesses.js'
import { secretVariableShownBy } from '../commands/effects/shown-variables.js'
import { touchesPattern } from '../commands/patterns.js'
import { inProject, isKnown, isTemporary, shortPath } from '../commands/places.js'
import { consentMarks } from '../session/consent.js'
import { readsCredentials } from './boundary/credentials.js'
import { withRealPaths } from './boundary/real-paths.js'
import { searchesCredentials } from './boundary/searches.js'
import { changesOwnFiles, ownCommands, ownCommandsAsked } from './boundary/self.js'
import { type Gate, type GateInput, type Objection, shown } from './gate.js'

function objectionTo(access: Access, input: GateInput): Pick<Objection, 'rule' | 'reason' | 'way'> | undefined {
  const { places } = input
  const { protectedPaths, confineWrites } = input.settings.boundary
  if (access.kind === 'read') {
    const way =
      'Use the credential without showing it, read an example file, or ask the user for the one value you need.'
    return readsCredentials(access, input)
      ? { rule: 'credentials', reason: 'holds keys or credentials', way }
      : undefined
  }
  const own = changesOwnFiles(access, input)
  if (own) return { rule: 'self', reason: own, way: 'Tell the user what should change, and let them do it.' }
  const pattern = protectedPaths.find((each) => touchesPattern(access, each, places))
  if (pattern) {
    return {
      rule: 'protected-path',
      reason: `is protected by ${shown(pattern)}`,
      way: 'Leave it as it is, or ask the user.',
    }
  }
  const { path } = access
  if (!confineWrites || inProject(path, places) || isTemporary(path, places)) return undefined
  const reason = `${isKnown(path) ? 'lies' : 'may lie'} outside the project, to which writes are confined`
  return { rule: 'confine', reason, way: 'Write inside the project or in a temporary folder.' }
}

const shownVariables = ({ commands }: GateInput): Objection[] =>
  commands.flatMap((command) => {
    const name = secretVariableShownBy(command, commands)
    if (!name) return []
    const reason = `${shown(command.text)} prints ${name}, which may put a secret into the conversation.`
    const way = 'To see whether it is set, use `[ -n "$NAME" ] && echo set`, or list names with `env | cut -d= -f1`.'
    return { rule: 'credentials', action: 'ask', reason, way, command: command.text }
  })

const VERBS = { read: 'reads', write: 'writes', remove: 'removes' }

/** Asks before credentials are read, or protected paths or advisor itself are changed. */
export const boundary: Gate = {
  name: 'boundary',
  readsCommands: true,
  judge(input) {
    const local = input.accesses.filter(({ command, kind }) => !command?.remote || kind === 'read')
    const objections = local.flatMap((written): Objection[] => {
      for (const access of withRealPaths(written, input.places, input.disk)) {
        const found = objectionTo(access, input)
        if (!found) continue
        const reason = `This ${VERBS[access.kind]} ${shown(shortPath(access.path, input.places))}, which ${found.reason}.`
        return [{ ...found, action: 'ask', reason, command: access.command?.text, path: access.path }]
      }
      return []
    })
    return [...objections, ...searchesCredentials(input), ...shownVariables(input), ...ownCommands(input)]
  },
  remember: (input) => ({ marks: consentMarks('boundary', ownCommandsAsked(input), input.call, input.session) }),
}
