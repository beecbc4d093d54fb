import type { Probes } from './lessons/learned-state.js'

/** The cosine of each pair of texts. Nothing while the model is off, loading or too slow. */
export async function similarities({ embed }: Probes, pairs: [string, string][]): Promise<number[] | undefined> {
  const vectors = pairs.length ? await embed?.(pairs.flat()) : []
  return (
    vectors &&
    pairs.map((_, index) => {
      const [a, b] = [vectors[2 * index], vectors[2 * index + 1]]
      return a && b ? cosine(a, b) : 0
    })
  )
}

/** Of two embeddings, which have a length of one. */
export const cosine = (a: Float32Array, b: Float32Array): number =>
  a.reduce((sum, value, at) => sum + value * (b[at] ?? 0), 0)

/** Cosines of all-MiniLM-L6-v2. The tests of equivalent calls and of similarity have pairs on either side of each. */
export const SAME_CALL = 0.8
export const SAME_ERROR = 0.7
export const SAME_PURPOSE = 0.7
