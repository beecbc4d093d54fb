import type { Family } from '../family.js'

/** What tests, linters and compilers print. A group is a count of failures. */
export const checks = {
  finding: [
    [/\b(?:Tests?|Test Files|Suites):?\s+([1-9]\d*) failed/, 'Tests: 2 failed, 3 passed'],
    [/^([1-9]\d*) (?:fail(?:ed|ing)?|issues?:)(?:$|,| in )/, '2 failing', '1 failed, 8 passed in 0.3s'],
    [/= ([1-9]\d*) failed/, '===== 7 failed, 2 passed in 1.2s ====='],
    [/^# fail ([1-9]\d*)/, '# fail 3'],
    [/test result: FAILED(?:.* (\d+) failed)?/, 'test result: FAILED. 1 passed; 2 failed; 0 ignored'],
    [/Tests run: \d+, Failures: ([1-9]\d*)/, 'Tests run: 9, Failures: 1, Errors: 0'],
    [/\d (?:assertions|examples?), ([1-9]\d*) failures?/, '12 examples, 1 failure'],
    [/^Found ([1-9]\d*) errors?/, 'Found 3 errors.'],
    [/✖ \d+ problems? \(([1-9]\d*)/, '✖ 4 problems (2 errors, 2 warnings)'],
    [/^(?:--- FAIL|FAIL\b|FAILED\b|FAILURES!|\(fail\) |not ok \d|AssertionError)/, '--- FAIL: TestCart (0.00s)'],
    [/^error\[E\d+\]|\berror (?:TS|CS)\d+/, 'a.ts(3,1): error TS2304: Cannot find name'],
    [/^\S+\.\w+:\d+(?::\d+)?: error\b|^\S+\.go:\d+:\d+: /, 'a.c:3:1: error: expected ;'],
    [/could not compile|\[build failed\]|Failed to compile|Build failed|BUILD FAIL/, 'error: could not compile `shop`'],
    [/Code style issues found/, '[warn] Code style issues found in 2 files.'],
  ],
  // A build also prints these when it was called wrongly.
  'bare-verdict': [[/^FAIL$|\[setup failed\]$|BUILD FAIL|^FAILURE: Build failed|^error TS5\d{3}/, 'BUILD FAILURE']],
  crash: [
    [/^(?:Traceback \(most recent|panic: |Node\.js v\d+\.|Segmentation fault)/, 'Traceback (most recent call last):'],
    [/^(?:thread '[^']*' panicked|make(?:\[\d+\])?: \*\*\*|error: script ".*" exited)/, 'make: *** [test] Error 1'],
    [/^npm (?:ERR!|error) |ELIFECYCLE|ERR_PNPM|ERROR task failed/, 'npm error code 1'],
  ],
  exception: [[/^[\w.]+(?:Error|Exception)\b/, "KeyError: 'total'"]],
} satisfies Family
