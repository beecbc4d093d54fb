import { pathVariables, startFolder } from '../agents/index.js'
import { readCall } from '../commands/call.js'
import { gitAliases } from '../commands/repository/aliases.js'
import { NEW_SESSION } from '../session/state.js'
import type { Call } from '../toolcall/call.js'
import { asOnDisk } from './disk.js'
import type { GateInput, GateSurroundings } from './gate.js'
import { pressureLevel } from './pressure.js'
import { isPlainFolderIn } from './session/project.js'
import { viewsOf } from './views.js'

/** Outside git, a call in `shop/src` belongs to `shop` if the session began there. */
function inSessionProject(call: Call, { loaded, sessionProject: project }: GateSurroundings): Call {
  const belongs = project?.loaded === loaded && project.root !== call.root && isPlainFolderIn(call, project.root)
  return belongs ? { ...call, project: project.id, root: project.root } : call
}

/** Parses a call, whole and not redacted, and adds what the gates need to know. Git is asked only when a gate asks. */
export function gateInput(stated: Call, surroundings: GateSurroundings): GateInput {
  const { loaded, paths, env, session = NEW_SESSION, asking = 'possible' } = surroundings
  const call = inSessionProject(stated, surroundings)
  const views = viewsOf(surroundings)
  const { disk } = views
  return {
    ...surroundings,
    ...views,
    ...readCall(call, env, {
      // A payload without a folder is about the one that the hook runs in.
      start: startFolder(env) ?? (call.cwd ? undefined : '.'),
      variables: { ...pathVariables(env, call.root ?? call.cwd ?? '.'), ADVISOR_HOME: paths.home },
      aliased: gitAliases(call, views.git),
      asOnDisk: (path, top) => asOnDisk(disk, path, top),
      readFile: (path) => disk.read(path).text,
    }),
    call,
    settings: loaded.settings.gates,
    session,
    asking,
    instructions: views.rulesFor(call, loaded),
    pressure: pressureLevel(surroundings.contextUse(), session),
  }
}
