// From a hook's event to its reply: record, gather, decide, commit. The daemon and the Node client both run this.
import { rememberSecretsIn } from '../secrets/seen.js'
import { markTold } from '../settings/told.js'
import type { HookEvent } from '../toolcall/hook-event.js'
import { decide, type Outcome } from './decide.js'
import type { Commit } from './delivery.js'
import { gather, type History, NO_HISTORY } from './facts.js'
import type { Hook } from './payload.js'
import type { Surroundings } from './surroundings.js'

/** Where the past is kept: the daemon's memory, a socket to the daemon, or the small files that it leaves. */
export interface Backend<Recorded> {
  /** Stores what the event says has happened, and gives what `recall` needs of that. Doing it twice does no harm. */
  record(event: HookEvent, surroundings: Surroundings): Promise<Recorded>
  /** Looks up what bears on the event, and writes nothing. */
  recall(event: HookEvent, surroundings: Surroundings, recorded: Recorded): Promise<History>
  /** Stores what was decided and said. */
  commit(commit: Commit): void | Promise<void>
}

/** With `needs-client`, the hook's own process has to run a program, or wait long for git. */
export async function answerHook<Recorded>(
  hook: Hook,
  surroundings: Surroundings,
  backend: Backend<Recorded>,
): Promise<Outcome | 'needs-client'> {
  const { event, unread } = hook
  rememberSecretsIn(surroundings.paths.home)

  const recorded = unread ? undefined : await backend.record(event, surroundings)

  const history = recorded ? await backend.recall(event, surroundings, recorded) : NO_HISTORY
  const facts = await gather(hook, surroundings, history)

  return decide(facts)
}

/** For a reply that the agent got. One that it did not get leaves no trace, and is given again. */
export async function commitAnswer(
  { event }: Hook,
  { paths }: Surroundings,
  backend: Backend<unknown>,
  { problems, commit }: Outcome,
): Promise<void> {
  markTold(paths, problems, event.session_id)
  if (commit) await backend.commit(commit)
}
