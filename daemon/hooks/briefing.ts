import { BRIEFING_ROOM, briefing, type Probes } from '../../advisor/index.js'
import { ruleBriefing } from '../../rules/index.js'
import type { Briefing } from '../../toolcall/assessment.js'
import type { Instruction } from '../../toolcall/instruction.js'
import type { Daemon } from '../state/daemon.js'

/** The lessons' part of a briefing, in the room that the rules in force leave. */
export function lessonBriefing(
  daemon: Daemon,
  rules: Instruction[],
  project: string,
  at: string,
  probes: Probes,
): Briefing {
  const { length } = ruleBriefing(rules).text
  const characters = BRIEFING_ROOM.characters - (length && length + '\n\n'.length)
  return briefing(daemon.memory.learned, project, at, probes, { ...BRIEFING_ROOM, characters })
}
