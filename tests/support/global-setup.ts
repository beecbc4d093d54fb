import { execFileSync } from 'node:child_process'

// Tests run the built product, so they must never meet a stale build.
export default function setup() {
  execFileSync(process.execPath, ['scripts/build.mjs'], { stdio: 'inherit' })
}
