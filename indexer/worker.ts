// The child process that holds the model and LanceDB, so that neither can stall or crash the daemon.
import { getPriority, setPriority } from 'node:os'
import { Fault, messageOf } from '../toolcall/fault.js'
import { type Embedder, loadEmbedder } from './embedder.js'
import type { ModelSource } from './model-files.js'
import type { TableJobs } from './table-jobs.js'

const BACKGROUND_PRIORITY = 5

let loaded: Embedder | undefined
let tables: Promise<TableJobs> | undefined

function embedder(): Embedder {
  if (!loaded) throw new Error('The model is not loaded.')
  return loaded
}

const ownJobs = {
  async loadModel(source: ModelSource) {
    loaded = await loadEmbedder(source)
    return { fingerprint: loaded.fingerprint, dimensions: loaded.dimensions }
  },
  embed: (texts: string[]) => Promise.all(texts.map((text) => embedder().embed(text))),
  memoryUse: async () => process.memoryUsage.rss(),
  async loadTables(): Promise<void> {
    await tableJobs()
  },
}

function tableJobs(): Promise<TableJobs> {
  tables ??= import('./table-jobs.js').then((module) => module.tableJobs(process.argv[2] ?? '', embedder))
  return tables
}

export type Jobs = typeof ownJobs & TableJobs
export interface JobRequest {
  id: number
  job: keyof Jobs
  args: unknown[]
}
export interface JobAnswer {
  id: number
  result?: unknown
  error?: string
  /** A module that failed to load stays failed, so only a new process can try again. */
  spoiled?: boolean
}

async function run({ job, args }: JobRequest): Promise<unknown> {
  return Reflect.apply(Reflect.get(job in ownJobs ? ownJobs : await tableJobs(), job), undefined, args)
}

process.on('message', async (request: JobRequest) => {
  const answer = await run(request).then(
    (result) => ({ result }),
    (error) => ({ error: messageOf(error), spoiled: request.job.startsWith('load') && !(error instanceof Fault) }),
  )
  process.send?.({ id: request.id, ...answer } satisfies JobAnswer)
})

// The user's own work comes before indexing.
if (getPriority() < BACKGROUND_PRIORITY) setPriority(BACKGROUND_PRIORITY)

// However the daemon ended, its successor must be the only writer. An ordinary exit would wait for native threads.
process.on('disconnect', () => process.kill(process.pid, 'SIGKILL'))
// Ctrl-C reaches the whole process group, and stopping is the daemon's job.
process.on('SIGINT', () => {})
