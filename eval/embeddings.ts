import type { Probes } from '../advisor/index.js'
import { loadEmbedder } from '../indexer/embedder.js'
import { pathsFor } from '../settings/paths.js'
import { settingsSchema } from '../settings/schema.js'

/** The default model, in this process, with no deadline. */
export async function embeddingProbes(): Promise<Probes> {
  const model = await loadEmbedder({ models: pathsFor().models, name: settingsSchema.parse({}).embeddings.model })
  const known = new Map<string, Promise<Float32Array>>()
  function vectorOf(text: string) {
    const vector = known.get(text) ?? model.embed(text)
    known.set(text, vector)
    return vector
  }
  return { embed: (texts) => Promise.all(texts.map(vectorOf)) }
}
