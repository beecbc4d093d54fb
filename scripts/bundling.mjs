import { alias } from './shims/alias.mjs'

export const bundleOptions = {
  bundle: true,
  platform: 'node',
  target: 'node20',
  mainFields: ['module', 'main'],
  logLevel: 'error',
}

export const moduleOptions = {
  ...bundleOptions,
  format: 'esm',
  alias,
  external: ['@lancedb/lancedb-*', '*.node', 'openai', '@huggingface/transformers', 'fs-native-extensions'],
  // Bundled CommonJS packages still call `require`.
  banner: { js: "import{createRequire as __require0}from'node:module';const require=__require0(import.meta.url);" },
}
