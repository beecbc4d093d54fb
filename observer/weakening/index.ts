// Whether a check went green because the check itself was changed.
import { changeOf, type FileVersions, type RedRun, type Weakening } from './change.js'
import { isConfiguration, weakenedConfiguration } from './configuration.js'
import { suppressed } from './suppressions.js'
import { weakenedTests } from './tests.js'

export { WEAKENINGS } from './change.js'
export type { FileVersions, RedRun, Weakening }

const PROSE = /\.(mdx?|rst|adoc|log)$|(?<!CMakeLists)\.txt$/

/** `files` are all that differ from the last commit, at the red run or at the green one. At most one finding a file. */
export function weakeningsIn(files: FileVersions[], red: RedRun, areTests: boolean): Weakening[] {
  const code = files.filter(({ path }) => !PROSE.test(path))
  // No `# noqa` and no limit makes a failing test pass, unless its runner also checks types or coverage.
  const isOnlyTests = areTests && red.failing.length > 0 && !/\bTS\d{4}|coverage/i.test(red.output)
  const others = code
    .filter(({ atRed, atGreen }) => atRed !== atGreen)
    .map((file) => changeOf(file))
    .flatMap((change) => [
      ...(isConfiguration(change.path) ? weakenedConfiguration(change, red) : []).filter(
        ({ kind }) => kind !== 'threshold' || !isOnlyTests,
      ),
      ...(isOnlyTests ? [] : suppressed(change, red)),
    ])
  const all = [...(areTests ? weakenedTests(code, red) : []), ...others]
  return all.filter(({ path }, index) => all.findIndex((other) => other.path === path) === index)
}
