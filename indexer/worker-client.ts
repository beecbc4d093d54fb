import { type ChildProcess, fork } from 'node:child_process'
import { once } from 'node:events'
import type { JobAnswer, JobRequest, Jobs } from './worker.js'

/** The daemon's handle on the worker process, which starts on demand and again after it ends. */
export class Worker {
  #child?: ChildProcess
  #lastId = 0
  #closed = false
  /** Jobs whose module failed to load. They need a new worker process. */
  readonly #spoiled = new Set<keyof Jobs>()
  readonly #waiting = new Map<number, (answer: JobAnswer) => void>()
  onStart = () => {}
  /** Called when the process has ended, and the model with it. */
  onExit = () => {}

  constructor(
    private readonly script: string,
    private readonly folder: string,
    private readonly log: (message: string) => void,
  ) {}

  get isRunning(): boolean {
    return this.#child !== undefined
  }

  get isIdle(): boolean {
    return this.#waiting.size === 0
  }

  #start(): ChildProcess {
    this.onStart()
    const child = fork(this.script, [this.folder], {
      serialization: 'advanced',
      stdio: ['ignore', 'ignore', 'pipe', 'ipc'],
      // The daemon has no console on Windows, so its child would open one. Node's types lack this option.
      ...{ windowsHide: true },
      execArgv: ['--max-semi-space-size=4'],
      // glibc otherwise keeps an arena for each of LanceDB's threads, and returns none of them.
      env: { ...process.env, MALLOC_ARENA_MAX: '2', LANCEDB_LOG: 'error', LANCE_LOG: 'error' },
    })
    child.stderr?.setEncoding('utf8').on('data', (text: string) => this.log(`worker: ${text.trim().slice(0, 500)}`))
    child.on('message', (answer: JobAnswer) => this.#waiting.get(answer.id)?.(answer))
    const ended = () => {
      if (this.#child !== child) return
      this.#child = undefined
      this.#spoiled.clear()
      this.onExit()
      for (const [id, settle] of this.#waiting) settle({ id, error: 'The index worker stopped.' })
    }
    return child.on('exit', ended).on('error', ended)
  }

  async run<Job extends keyof Jobs>(job: Job, ...args: Parameters<Jobs[Job]>): Promise<Awaited<ReturnType<Jobs[Job]>>> {
    if (this.#spoiled.has(job) && this.isIdle) await this.stop()
    if (this.#closed) throw new Error('The daemon is stopping.')
    const id = ++this.#lastId
    return await new Promise<Awaited<ReturnType<Jobs[Job]>>>((resolve, reject) => {
      this.#waiting.set(id, ({ result, error, spoiled }) => {
        if (spoiled) this.#spoiled.add(job)
        this.#waiting.delete(id)
        if (error === undefined) resolve(result as Awaited<ReturnType<Jobs[Job]>>)
        else reject(new Error(error))
      })
      this.#child ??= this.#start()
      this.#child.send({ id, job, args } satisfies JobRequest, () => {})
    })
  }

  /** Killing is safe: LanceDB commits atomically, and a batch can be added twice. */
  async stop(): Promise<void> {
    const child = this.#child
    if (child?.kill('SIGKILL')) await once(child, 'exit')
  }

  /** Stops it for good. */
  close(): Promise<void> {
    this.#closed = true
    return this.stop()
  }
}
