import { defineConfig } from 'vitest/config'
import { alias } from './scripts/shims/alias.mjs'
import { ownPathsInTests } from './scripts/shims/own-paths.mjs'

// Faults and load that take long by their nature.
const SLOW = 'tests/**/*.slow.test.ts'

// Many tests wait on real processes and the real model, on machines of any speed.
const shared = {
  testTimeout: 120_000,
  hookTimeout: 120_000,
  expect: { poll: { timeout: 60_000, interval: 100 } },
  server: { deps: { inline: ['@xenova/transformers'] } },
}

const plugins = [ownPathsInTests]

export default defineConfig({
  resolve: { alias },
  test: {
    maxWorkers: 2,
    globalSetup: 'tests/support/global-setup.ts',
    // The code that decides a reply.
    coverage: {
      include: ['hook/{advice,before-call,decide,delegates,reply,turn-end}.ts', 'gates/{run,verdicts}.ts'],
      reporter: ['text'],
      thresholds: { branches: 100 },
    },
    projects: [
      {
        plugins,
        resolve: { alias },
        test: { ...shared, name: 'default', include: ['tests/**/*.test.ts'], exclude: ['tests/e2e/**', SLOW] },
      },
      { plugins, resolve: { alias }, test: { ...shared, name: 'slow', include: [SLOW] } },
      { test: { ...shared, name: 'e2e', include: ['tests/e2e/**/*.test.ts'], testTimeout: 600_000 } },
    ],
  },
})
