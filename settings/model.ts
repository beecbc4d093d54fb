import type { Paths } from './paths.js'
import type { Settings } from './schema.js'

/** Which embedding model to use and where it is kept. Nothing when embeddings are off. */
export function modelSource(paths: Paths, settings: Settings): { models: string; name: string } | undefined {
  return process.env.ADVISOR_EMBEDDINGS === 'off'
    ? undefined
    : { models: paths.models, name: settings.embeddings.model }
}
