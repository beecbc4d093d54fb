import { LRUCache } from 'lru-cache'
import { cosine } from '../../advisor/index.js'
import type { Model } from '../../indexer/model.js'
import type { Compare } from '../../rules/similarity.js'
import type { Instruction } from '../../toolcall/instruction.js'

/** Several times what one embedding takes. A hook never waits for the model to load. */
const HOOK_WAIT_MS = 100
const BACKGROUND_WAIT_MS = 60_000

/** The rules' embeddings, which outlast the model's sleep. */
export class RuleVectors {
  readonly #vectors = new LRUCache<string, Float32Array>({ max: 1000 })
  #preparing?: Promise<void>

  constructor(private readonly model: Model) {}

  /** Embeds what is missing, one at a time so that a hook's own text does not queue behind them. */
  prepare(rules: Instruction[]): Promise<void> {
    const embedAll = async () => {
      for (const { text } of rules.filter(({ text }) => !this.#vectors.has(text))) {
        const [vector] = (await this.model.embed([text], BACKGROUND_WAIT_MS)) ?? []
        if (!vector) return
        this.#vectors.set(text, vector)
      }
    }
    this.#preparing ??= embedAll().finally(() => {
      this.#preparing = undefined
    })
    return this.#preparing
  }

  readonly compare: Compare = async (texts, rules) => {
    const own = rules.flatMap(({ id, text }) => {
      const vector = this.#vectors.get(text)
      return vector ? { id, vector } : []
    })
    if (own.length < rules.length) return void this.prepare(rules).catch(() => {})
    const vectors = this.model.state === 'ready' ? await this.model.embed(texts, HOOK_WAIT_MS) : undefined
    return vectors && new Map(own.map(({ id, vector }) => [id, Math.max(...vectors.map((one) => cosine(one, vector)))]))
  }
}
