import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { LRUCache } from 'lru-cache'
import { askedFor } from '../../gates/claims/disclosure.js'
import { type Tree, textOf, treeAt, versionsSince } from '../../gates/claims/tree.js'
import type { Weakened } from '../../gates/claims/weakened.js'
import { backgroundGit } from '../../gates/git.js'
import { checksIn } from '../../observer/checks/index.js'
import { type FileVersions, type RedRun, type Weakening, weakeningsIn } from '../../observer/weakening/index.js'
import type { SessionState } from '../../session/state.js'
import type { StepCheck } from '../../toolcall/check.js'
import type { HookEnv, HookEvent } from '../../toolcall/hook-event.js'
import type { Observation } from '../../toolcall/observation.js'
import type { Log } from '../process/log.js'

const MAX_SESSIONS = 20
const SESSION_LIFE_MS = 6 * 3_600_000
const MAX_MENDED = 10
/** How long a hook waits for git: the next edit must not get into a red run's tree, and a turn's end needs the diff. */
const WAIT_MS: Partial<Record<HookEvent['kind'], number>> = { 'before-call': 100, 'turn-end': 350 }

interface Red extends RedRun, Pick<StepCheck, 'kind' | 'name'> {
  tree: Tree
}

/** A red run that went green by a weakening. */
interface Mended {
  red: Red
  files: FileVersions[]
  found: Weakening[]
  agent_id?: string
}

interface Watch {
  reds: Red[]
  mended: Mended[]
  asked: Weakening['kind'][]
  /** Git's work for this session, in order. Missing when there is none. */
  pending?: Promise<void>
}

const weakeningsOf = (files: FileVersions[], red: Red) => weakeningsIn(files, red, red.kind === 'test')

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
    for (const call of calls) {
      const { root, output = '', agent_id } = call
      for (const check of root ? checksIn(call) : []) {
        const watch = this.#watches.memo(id)
        const afterEdits = session.lastEdit !== undefined
        if (check.state === 'red' || check.state === 'broken')
          this.#queue(watch, () => this.#noteRed(watch, { ...check, output, afterEdits }, root as string, env))
        else if (watch.pending || watch.reds.length)
          this.#queue(watch, () => this.#compare(watch, check, { root, agent_id }, env))
      }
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
    for (const { red, files, found } of mended.filter((one) => !agent_id || one.agent_id === agent_id)) {
      const now = async (file: FileVersions) => ({ ...file, atGreen: await textOf(join(red.tree.root, file.path)) })
      for (const one of weakeningsOf(await Promise.all(files.map(now)), red))
        if (found.some(({ path }) => path === one.path))
          standing.set(one.path, { ...one, check: red.name, wasAsked: asked.includes(one.kind) })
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
      for (const { tree, ...red } of watch.reds.splice(0)) await this.#noteRed(watch, red, tree.root, env)
    })
  }

  /** The first red run is kept with the latest: one test may be skipped, and then another one mended. */
  async #noteRed(watch: Watch, run: Omit<Red, 'tree'>, root: string, env: HookEnv): Promise<void> {
    const git = await backgroundGit(root, env)
    const tree = git && (await treeAt(root, git))
    if (!tree) return
    const [, latest] = watch.reds.filter((red) => red.kind === run.kind && red.tree.root === root)
    watch.reds = [...watch.reds.filter((red) => red !== latest), { ...run, tree }]
  }

  /** A run that skipped or lost all its tests has stopped being red too. */
  async #compare(
    watch: Watch,
    check: StepCheck,
    call: Pick<Observation, 'root' | 'agent_id'>,
    env: HookEnv,
  ): Promise<void> {
    const reds = watch.reds.filter(
      (red) => red.tree.root === call.root && (red.kind === check.kind || red.name === check.name),
    )
    const git = reds.length > 0 && check.state !== 'unknown' && (await backgroundGit(call.root as string, env))
    if (!git) return
    for (const red of reds) {
      const files = await versionsSince(red.tree, git)
      const found = weakeningsOf(files, red)
      if (found.length)
        watch.mended = [...watch.mended, { red, files, found, agent_id: call.agent_id }].slice(-MAX_MENDED)
    }
    watch.reds = watch.reds.filter((red) => !reds.includes(red) || red.name !== check.name)
  }
}
