import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { LRUCache } from 'lru-cache'
import { checksRunBy } from '../../commands/checks.js'
import { commandsOf } from '../../commands/parse.js'
import { backgroundGit } from '../../commands/repository/run.js'
import { askedFor } from '../../gates/claims/disclosure.js'
import type { Weakened } from '../../gates/claims/weakened.js'
import { checksIn, isSameTest } from '../../observer/checks/index.js'
import { type FileVersions, type RedRun, type Weakening, weakeningsIn } from '../../observer/weakening/index.js'
import { NEVER_STARTED } from '../../session/checks.js'
import type { SessionState } from '../../session/state.js'
import type { StepCheck } from '../../toolcall/check.js'
import type { HookEnv, HookEvent } from '../../toolcall/hook-event.js'
import type { Observation } from '../../toolcall/observation.js'
import { HOUR_MS } from '../../toolcall/time.js'
import type { Log } from '../process/log.js'
import { type Tree, textOf, treeAt, versionsSince } from './tree.js'

const MAX_SESSIONS = 20
const SESSION_LIFE_MS = 6 * HOUR_MS
const MAX_MENDED = 10
/** How long a hook waits for git: the next edit must not get into a red run's tree, and a turn's end needs the diff. */
const WAIT_MS: Partial<Record<HookEvent['kind'], number>> = { 'before-call': 100, 'turn-end': 350 }

/** One check of one call. */
interface Run extends RedRun, Pick<StepCheck, 'kind' | 'name' | 'state'>, Pick<Observation, 'id' | 'agent_id'> {
  root: string
  /** The files or names that narrow it. */
  only: string[]
}

interface Red extends Run {
  tree: Tree
  /** A run of its kind has passed since, if by another command or only in part. */
  mayBeMended?: boolean
}

/** A red run that went green by a weakening. */
interface Mended {
  red: Red
  green: Pick<Run, 'id' | 'agent_id'>
  files: FileVersions[]
  found: Weakening[]
}

interface Watch {
  reds: Red[]
  mended: Mended[]
  asked: Weakening['kind'][]
  /** Git's work for this session, in order. Missing when there is none. */
  pending?: Promise<void>
}

const weakeningsOf = (files: FileVersions[], red: Red) => weakeningsIn(files, red, red.kind === 'test')

function runsIn(call: Observation, session: SessionState): Run[] {
  const { id, agent_id, root, output = '' } = call
  if (!root) return []
  const started = checksIn(call).filter(({ state }) => state !== 'broken' || !NEVER_STARTED.has(call.cause?.kind))
  return started.map((check) => {
    const command = commandsOf(call)[check.step]
    const only = command ? checksRunBy(command).flatMap(({ only }) => only) : []
    return { ...check, id, agent_id, root, output, only, afterEdits: session.lastEdit !== undefined }
  })
}

/** After `pytest` failed in two tests, a green `pytest -k first` leaves the second open. */
const settles = (green: Run, red: Run): boolean =>
  green.name === red.name &&
  (green.only.every((one) => red.only.includes(one)) ||
    (red.failing.length > 0 && red.failing.every((name) => green.only.some((one) => isSameTest(name, one)))))

/** Notes the working tree at each red run, and compares it when the check goes green. Git runs in the background. */
export class RedRuns {
  readonly #watches = new LRUCache<string, Watch>({
    max: MAX_SESSIONS,
    ttl: SESSION_LIFE_MS,
    memoMethod: () => ({ reds: [], mended: [], asked: [] }),
  })

  constructor(private readonly log: Log) {}

  /** Takes in the calls that an event has just brought to the journal. */
  follow(event: HookEvent, calls: Observation[], session: SessionState, env: HookEnv): void {
    const id = event.session_id ?? ''
    if (event.kind === 'prompt') this.#newTurn(this.#watches.memo(id), event.text, env)
    for (const run of calls.flatMap((call) => runsIn(call, session))) {
      const watch = this.#watches.memo(id)
      if (run.state === 'red' || run.state === 'broken') this.#queue(watch, () => this.#noteRed(watch, run, env))
      else if (watch.pending || watch.reds.length) this.#queue(watch, () => this.#compare(watch, run, env))
    }
  }

  /** Gives git a moment, where the event needs what it is finding out. */
  async settled({ session_id = '', kind }: HookEvent): Promise<void> {
    const { pending } = this.#watches.get(session_id) ?? {}
    if (pending && WAIT_MS[kind]) await Promise.race([pending, sleep(WAIT_MS[kind])])
  }

  /** What this turn weakened and has not put back. The main agent answers for its subagents too. */
  async weakened({ session_id = '', agent_id }: HookEvent): Promise<Weakened[]> {
    const { mended = [], asked = [] } = this.#watches.get(session_id) ?? {}
    const standing = new Map<string, Weakened>()
    for (const { red, green, files, found } of mended.filter((one) => !agent_id || one.green.agent_id === agent_id)) {
      const now = async (file: FileVersions) => ({ ...file, atGreen: await textOf(join(red.root, file.path)) })
      for (const one of weakeningsOf(await Promise.all(files.map(now)), red))
        if (found.some(({ path }) => path === one.path))
          standing.set(one.path, {
            ...one,
            check: red.name,
            runs: [red.id, green.id],
            wasAsked: asked.includes(one.kind),
          })
    }
    return [...standing.values()]
  }

  #queue(watch: Watch, work: () => Promise<void>): void {
    const pending = (watch.pending ?? Promise.resolve())
      .then(work)
      .catch((error) => this.log(`Following a red run failed: ${error}`))
      .finally(() => {
        if (watch.pending === pending) watch.pending = undefined
      })
    watch.pending = pending
  }

  /** Between turns the person may edit too, so a run that is still red starts from the tree as it is now. */
  #newTurn(watch: Watch, prompt: string, env: HookEnv): void {
    Object.assign(watch, { asked: askedFor(prompt), mended: [] })
    if (!watch.reds.length) return
    this.#queue(watch, async () => {
      for (const red of watch.reds.splice(0)) if (!red.mayBeMended) await this.#noteRed(watch, red, env)
    })
  }

  /** The first red run is kept with the latest: one test may be skipped, and then another one mended. */
  async #noteRed(watch: Watch, run: Run, env: HookEnv): Promise<void> {
    const { root } = run
    const git = await backgroundGit(root, env)
    const tree = git && (await treeAt(root, git))
    if (!tree) return
    const [, latest] = watch.reds.filter((red) => red.kind === run.kind && red.root === root)
    watch.reds = [...watch.reds.filter((red) => red !== latest), { ...run, tree }]
  }

  /** A run that skipped or lost all its tests has stopped being red too. */
  async #compare(watch: Watch, green: Run, env: HookEnv): Promise<void> {
    const reds = watch.reds.filter(
      (red) => red.root === green.root && (red.kind === green.kind || red.name === green.name),
    )
    const git = reds.length > 0 && green.state !== 'unknown' && (await backgroundGit(green.root, env))
    if (!git) return
    for (const red of reds) {
      red.mayBeMended ||= green.state === 'green'
      const files = await versionsSince(red.tree, git)
      const found = weakeningsOf(files, red)
      if (found.length) watch.mended = [...watch.mended, { red, green, files, found }].slice(-MAX_MENDED)
    }
    watch.reds = watch.reds.filter((red) => !reds.includes(red) || !settles(green, red))
  }
}
