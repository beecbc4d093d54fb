import { setTimeout as sleep } from 'node:timers/promises'
import { LRUCache } from 'lru-cache'
import { messageOf } from '../toolcall/fault.js'
import type { ModelSource } from './model-files.js'
import type { Worker } from './worker-client.js'

export interface ModelInfo {
  fingerprint: string
  dimensions: number
}

export type ModelState = 'off' | 'loading' | 'ready' | 'asleep' | 'unavailable'

/** The embedding model as the daemon sees it: loaded in the worker, and never waited for beyond a deadline. */
export class Model {
  info?: ModelInfo
  problem?: string
  /** Called whenever vectors are asked for. */
  onUse = () => {}
  #hasLoaded = false
  #loading?: Promise<ModelInfo | undefined>
  readonly #vectors = new LRUCache<string, Promise<Float32Array | undefined>>({ max: 2000 })

  /** Without a source, embeddings are off. */
  constructor(
    private readonly worker: Worker,
    readonly source?: ModelSource,
  ) {
    worker.onExit = () => {
      this.#hasLoaded ||= this.info !== undefined
      this.info = undefined
      this.#vectors.clear()
    }
  }

  /** `asleep` lasts until it is ready again, which takes about half a second from the first use. */
  get state(): ModelState {
    if (!this.source) return 'off'
    return this.info ? 'ready' : this.problem ? 'unavailable' : this.#hasLoaded ? 'asleep' : 'loading'
  }

  /** Tries once, unless the model is loaded or on its way. */
  async load(): Promise<ModelInfo | undefined> {
    if (!this.source || this.info) return this.info
    this.#loading ??= this.worker
      .run('loadModel', this.source)
      .then(
        (info) => Object.assign(this, { info, problem: undefined }).info,
        (error) => Object.assign(this, { info: undefined, problem: messageOf(error).split('\n')[0] }).info,
      )
      .finally(() => {
        this.#loading = undefined
      })
    return this.#loading
  }

  async #embedOne(text: string): Promise<Float32Array | undefined> {
    const vectors = (await this.load()) && (await this.worker.run('embed', [text]).catch(() => undefined))
    if (!vectors) this.#vectors.delete(text)
    return vectors?.[0]
  }

  /** The vectors, if all can be had in time. Late ones are kept for the next call. */
  async embed(texts: string[], deadlineMs: number): Promise<Float32Array[] | undefined> {
    if (this.state === 'off' || this.state === 'unavailable') return undefined
    this.onUse()
    const wanted = texts.map((text) => {
      const vector = this.#vectors.get(text) ?? this.#embedOne(text)
      this.#vectors.set(text, vector)
      return vector
    })
    const done = new AbortController()
    const late = sleep(deadlineMs, undefined, { signal: done.signal }).catch(() => undefined)
    const vectors = await Promise.race([Promise.all(wanted), late])
    done.abort()
    return vectors?.every((vector) => vector !== undefined) ? vectors : undefined
  }
}
