import type { GateSurroundings } from '../gates/run.js'
import { settingsAround } from '../gates/session/project.js'
import type { Paths } from '../settings/paths.js'
import { HOOK_TIMEOUT_SECONDS } from '../settings/schema.js'
import type { HookEnv } from '../toolcall/hook-event.js'

/** An agent lets the call run once a hook times out, so the answer has to come before that. */
const MARGIN_MS = 5000
/** The daemon answers nobody else while git runs, so it leaves a slow repository to the hook's own process. */
const DAEMON_MS = 150

export type Surroundings = Omit<GateSurroundings, 'assessment' | 'rules' | 'session' | 'asking' | 'contextUse'>

export const surroundingsOf = (
  paths: Paths,
  cwd: string | undefined,
  env: HookEnv,
  place: Surroundings['place'],
): Surroundings => ({
  ...settingsAround(paths, cwd, env),
  paths,
  env,
  place,
  deadline: Date.now() + (place === 'daemon' ? DAEMON_MS : HOOK_TIMEOUT_SECONDS * 1000 - MARGIN_MS),
})
