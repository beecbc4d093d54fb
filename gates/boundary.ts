import { readsCredentials } from './boundary/credentials.js'
import { withRealPaths } from './boundary/real-paths.js'
import { changesOwnFiles, ownCommands } from './boundary/self.js'
import { type Finding, type Gate, type Scene, shown } from './gate.js'
import type { Access } from './reading/accesses.js'
import { touchesPattern } from './reading/patterns.js'
import { inProject, isKnown, isTemporary, shortPath } from './reading/places.js'

function objection(access: Access, scene: Scene): Pick<Finding, 'rule' | 'reason' | 'way'> | undefined {
  const { places } = scene
  const { protectedPaths, confineWrites } = scene.settings.boundary
  if (access.kind === 'read') {
    const way =
      'Use the credential without showing it, read an example file, or ask the user for the one value you need.'
    return readsCredentials(access, scene)
      ? { rule: 'credentials', reason: 'holds keys or credentials', way }
      : undefined
  }
  const own = changesOwnFiles(access, scene)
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

const VERBS = { read: 'reads', write: 'writes', remove: 'removes' }

/** Asks before credentials are read, or protected paths or advisor itself are changed. */
export const boundary: Gate = {
  name: 'boundary',
  readsCommands: true,
  judge(scene) {
    const local = scene.accesses.filter(({ command, kind }) => !command?.remote || kind === 'read')
    const findings = local.flatMap((written): Finding[] => {
      for (const access of withRealPaths(written, scene.places)) {
        const found = objection(access, scene)
        if (!found) continue
        const reason = `This ${VERBS[access.kind]} ${shown(shortPath(access.path, scene.places))}, which ${found.reason}.`
        return [{ ...found, action: 'ask', reason, command: access.command?.text, path: access.path }]
      }
      return []
    })
    return [...findings, ...ownCommands(scene)]
  },
}
