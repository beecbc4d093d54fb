import { basename, dirname } from 'node:path'
import { setImmediate } from 'node:timers/promises'
import { downloadModel, fingerprintOf, hasModel, isQuantized, type ModelSource, modelFolder } from './model-files.js'

/** Time grows with length, and what a call is about stands at its start. */
const MAX_TOKENS = 64
const MAX_CHARACTERS = 1000

export interface Embedder {
  fingerprint: string
  dimensions: number
  /** A unit vector. */
  embed(text: string): Promise<Float32Array>
}

/** The library's own pooling takes about as long as the model does. */
function unitMean(tokens: Float32Array, dimensions: number): Float32Array {
  const sum = new Float32Array(dimensions)
  for (let index = 0; index < tokens.length; index++) {
    sum[index % dimensions] = (sum[index % dimensions] ?? 0) + (tokens[index] ?? 0)
  }
  const length = Math.hypot(...sum)
  return sum.map((value) => value / length)
}

async function loadFrom(folder: string): Promise<Embedder> {
  const { AutoModel, AutoTokenizer, env } = await import('@xenova/transformers')
  Object.assign(env, { localModelPath: dirname(folder), allowRemoteModels: false, useFSCache: false })
  const tokenizer = await AutoTokenizer.from_pretrained(basename(folder))
  const model = await AutoModel.from_pretrained(basename(folder), { quantized: isQuantized(folder) })

  // One text at a time: in a batch, the quantized model's vector for a text depends on its neighbours.
  async function embed(text: string): Promise<Float32Array> {
    // Inference blocks the process, so whatever waits goes first.
    await setImmediate()
    const input = tokenizer(text.slice(0, MAX_CHARACTERS), { truncation: true, max_length: MAX_TOKENS })
    const { last_hidden_state } = await model(input)
    return unitMean(last_hidden_state.data, last_hidden_state.dims[2])
  }

  return { embed, dimensions: (await embed('warm up')).length, fingerprint: fingerprintOf(folder) }
}

/** Loads the model, downloading it first if it is missing, or again if it does not load. */
export async function loadEmbedder(source: ModelSource): Promise<Embedder> {
  // A missing native binary is no reason to download anything.
  await import('@xenova/transformers')
  const cached = hasModel(source) ? await loadFrom(modelFolder(source)).catch(() => undefined) : undefined
  if (cached) return cached
  await downloadModel(source)
  return loadFrom(modelFolder(source))
}
