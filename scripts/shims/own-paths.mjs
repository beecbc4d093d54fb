// In advisor's own code, `node:path` means platform/path.ts, so that a path has one spelling on Windows too.
import { fileURLToPath } from 'node:url'

const OWN_PATH = fileURLToPath(new URL('../../platform/path.ts', import.meta.url))

const isOurs = (file) => /\.ts$/.test(file) && !/node_modules|platform.path\.ts$/.test(file)

export const ownPathsInBundle = {
  name: 'own-paths',
  setup(build) {
    build.onResolve({ filter: /^node:path$/ }, ({ importer }) => (isOurs(importer) ? { path: OWN_PATH } : undefined))
  },
}

export const ownPathsInTests = {
  name: 'own-paths',
  enforce: 'pre',
  transform: (code, file) =>
    isOurs(file)
      ? { code: code.replace("from 'node:path'", () => `from ${JSON.stringify(OWN_PATH)}`), map: null }
      : undefined,
}
