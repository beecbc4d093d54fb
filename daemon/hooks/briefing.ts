import { BRIEFING_ROOM, briefing, findRecipe } from '../../advisor/index.js'
import { checkBriefing, checkHistory } from '../../observer/checks/history/index.js'
import { ruleBriefing } from '../../rules/index.js'
import type { Briefing } from '../../toolcall/assessment.js'
import { placeOf, recipesAt, type Start } from '../data/recipes.js'
import type { Daemon } from '../state/daemon.js'
import { recipes } from '../state/projections.js'

/** What history adds to a briefing, in the room that the rules in force leave. */
export function learnedBriefing(daemon: Daemon, start: Start, at = new Date().toISOString()): Briefing {
  const { length } = ruleBriefing(start.rules).text
  const place = placeOf(daemon, start)
  return briefing(daemon.memory.learned, start.project, at, start.probes, {
    characters: BRIEFING_ROOM.characters - (length && length + '\n\n'.length),
    recipes: recipesAt(daemon, start, place).filter(({ left_out }) => !left_out),
    answered: (id) => findRecipe(daemon.projections.get(recipes), id)?.entry.answered ?? [],
    notes: checkBriefing(daemon.projections.get(checkHistory), start.project, at),
    instructions: place.instructions,
  })
}
