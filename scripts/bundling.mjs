import { alias } from './shims/alias.mjs'
import { ownPathsInBundle } from './shims/own-paths.mjs'

// zod's messages in other languages would be a quarter of what a starting daemon has to compile.
const englishOnly = {
  name: 'english-only',
  setup(build) {
    build.onLoad({ filter: /zod.v4.locales.index\.js$/ }, () => ({
      contents: "export { default as en } from './en.js'",
    }))
  },
}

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
  plugins: [ownPathsInBundle, englishOnly],
  external: ['@lancedb/lancedb-*', '*.node', 'openai', '@huggingface/transformers'],
  // Bundled CommonJS packages still use `require` and `__filename`.
  banner: {
    js: "import{createRequire as __require0}from'node:module';const require=__require0(import.meta.url);var __filename=import.meta.filename;",
  },
}
