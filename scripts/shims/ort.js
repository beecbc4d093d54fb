// @xenova/transformers asks for a wasm provider that this onnxruntime rejects, and would use every core.
import { createRequire } from 'node:module'

const ort = createRequire(import.meta.url)('onnxruntime-node')
const options = { executionProviders: ['cpu'], intraOpNumThreads: 1, interOpNumThreads: 1, logSeverityLevel: 3 }

export default {
  env: ort.env,
  Tensor: ort.Tensor,
  InferenceSession: { create: (model) => ort.InferenceSession.create(model, options) },
}
