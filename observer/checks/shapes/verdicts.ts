import type { Shape } from '../shape.js'

/** Closing lines other than plain counts, such as "BUILD SUCCESSFUL". They are tried before the counts. */
export const verdicts: Shape[] = [
  {
    means: 'no-tests',
    wordings: [
      [
        /^(?:ok|\?)\s.*\[no (?:tests to run|test files)\]$/,
        '?   \tshop/util\t[no test files]',
        'ok  \tshop/cart\t(cached) [no tests to run]',
      ],
      [
        /^(?:\w+: )*no (?:matching )?(?:tests?|specs?|examples?|test (?:files?|suites?|cases?|targets?|configuration file))(?: (?:were|was|are|is|have been))? (?:found|ran|run|executed|to run|match\w*|available|collected|selected|defined|discovered)\b/i,
        'No tests found, exiting with code 0',
        'no tests ran in 0.01s',
        'Error: No test files found: "test"',
        'No tests executed!',
        'testing: warning: no tests to run',
        'No test matches the given testcase filter',
      ],
      [
        /^(?:Tests\s+no tests|There are no tests to run|All examples were filtered out|Result: NOTESTS|(?:✘ )?Couldn['’]t find any (?:files to test|matching tests))|^1\.\.0$|^Ran 0 tests\.$|^> (?:Task \S*:test NO-SOURCE|No tests found for given includes)/,
        '1..0',
        'There are no tests to run',
        '> Task :test NO-SOURCE',
      ],
      [
        /^The following filters did not match any test files|^error: regex .* matched 0 tests|No tests (?:matching pattern .* )?were executed|\b(?:contains|has) no tests\b|no test specified"?(?: && exit 1)?$|no test(?:s| targets were) found[;,]/,
        'Error: no test specified',
        'error: no tests found; create a target in the Tests directory',
      ],
      // Without `.PHONY`, make takes the folder `tests` for the finished target and runs nothing.
      [
        /^g?make: (?:Nothing to be done for .tests?.|.tests?. is up to date)\.$/,
        "make: Nothing to be done for 'tests'.",
      ],
    ],
  },
  {
    means: 'tests-skipped',
    wordings: [
      [
        /^Tests are skipped\.$|^(?:[\d:]+ [+~\d ]+: )?All tests (?:were )?skipped|^> Task \S*:test SKIPPED|^1\.\.0 # skip/i,
        'Tests are skipped.',
        '1..0 # SKIP no database',
      ],
    ],
  },
  {
    means: 'tests-failed',
    wordings: [
      [/^FAIL(?:$|\s+\S+\s+[\d.]+s$)/, 'FAIL', 'FAIL\tshop/cart\t0.047s'],
      [
        /^(?:FAILURES!|ERRORS!|Result: FAIL|\*\* TEST FAILED|Test Run (?:Failed|Aborted)\.|(?:[\d:]+ [-+~\d ]+: )?Some tests failed|Errors while running CTest|Test Suite '.*' failed at|✘ Test run with .* failed|error: test (?:run )?failed|Tests? failed[.!]?$)/i,
        'FAILURES!',
        'Result: FAIL',
        '00:01 +2 -1: Some tests failed.',
        '** TEST FAILED **',
      ],
      [
        /There (?:are test failures|were failing tests)|^\*\*\* (?<count>\d+) (?:TESTS? FAILED|failures? (?:is|are) detected)/,
        '> There were failing tests. See the report',
        '*** 1 TEST FAILED ***',
      ],
      [
        /^(?<count>[1-9]\d*) out of \d+ tests failed|^Looks like you failed \d|^Failed \d+\/\d+ (?:sub)?tests/,
        '1 out of 3 tests failed (0.01s)',
        'Failed 1/3 subtests',
      ],
    ],
  },
  {
    means: 'tests-ended',
    wordings: [
      [
        /^PASS$|^OK \((?:skipped|expected)|^DONE [1-9]\d* tests in |^ok\s+\S+\s+(?:[\d.]+s|\(cached\))|^Result: PASS|^100% tests passed|^\*\* TEST SUCCEEDED|^Test Run Successful|^Test Suite '.*' passed at/,
        'PASS',
        'ok  \tshop/cart\t0.2s',
        '100% tests passed, 0 tests failed out of 1',
      ],
    ],
  },
  {
    means: 'tests-passed',
    wordings: [
      [
        /^OK$|^(?:[\d:]+ \+\d+(?: ~\d+)?: |\W+)?All (?:\d+ )?(?:other )?(?:tests?|specs?) (?:have )?(?:passed|successful)|^✔ Test run with [1-9].* passed|^\*\*\* No errors detected|^Test Successful in|tests passed$(?<=Testing \S+ tests passed)/i,
        'OK',
        'All tests passed (3 assertions in 2 test cases)',
        '00:01 +3: All tests passed!',
        'All tests successful.',
      ],
      [/^OK \([1-9]\d* tests?\b|^(?:✓ )?[1-9]\d* tests? completed$/, 'OK (3 tests, 4 assertions)'],
    ],
  },
  {
    means: 'limit-missed',
    wordings: [
      [
        /^(?:Jest: .*threshold .*not met|(?:ERROR: )?Coverage (?:for .* does not meet|failure: )|FAIL Required test coverage|SimpleCov failed|Coverage checks have not been met)/,
        'FAIL Required test coverage of 90% not reached. Total coverage: 71.00%',
        'ERROR: Coverage for lines (71%) does not meet global threshold (90%)',
      ],
      [
        /^Errors\s+[1-9]\d* errors?$|^Vitest caught \d+ unhandled|^WARNING: DATA RACE|^Found \d+ data race|^=+\d+=+ERROR: \w+Sanitizer/,
        'Errors  1 error',
        'WARNING: DATA RACE',
      ],
    ],
  },
  {
    means: 'nothing-checked',
    wordings: [
      [
        /File ignored (?:because|by default)|matched no packages$|^(?:warning: )?No (?:\w+ )?files (?:were )?(?:found|processed|matching|to (?:lint|check|analy[sz]e|format))|No files were processed|no go files to analyze|^No (?:lintable files|Python files are present)/i,
        'go: warning: "./docs/..." matched no packages',
        'warning: No Python files found under the given path(s)',
        '× No files were processed in the specified paths.',
      ],
      [
        /^(?:0 files inspected|Checked 0 files|Inspecting 0 files|There are no \.py\[i\] files|No source files found|No (?:tasks were executed|projects matched))|No inputs were found in config file|matching the glob pattern .* are ignored/,
        '0 files inspected, no offenses detected',
        "error TS18003: No inputs were found in config file 'tsconfig.json'.",
      ],
    ],
  },
  {
    means: 'all-skipped',
    wordings: [[/\.{3}(?:\(no files to check\))?Skipped$/, 'ruff.....................(no files to check)Skipped']],
  },
  {
    means: 'clean',
    kind: 'lint',
    wordings: [
      [
        /^All checks passed|^All matched files use Prettier|no offenses detected|No ESLint warnings or errors|^\d+ files? (?:already formatted|would be left unchanged)|^Checked \d+ files? in|found no issues|^Your code has been rated at 10\.00|\.{3}Passed$|^Found \d+ errors? \(\d+ fixed, 0 remaining\)/,
        'All checks passed!',
        'Found 3 errors (3 fixed, 0 remaining).',
        '3 files inspected, no offenses detected',
        'Checked 9 files in 4ms. No fixes applied.',
      ],
    ],
  },
  {
    means: 'clean',
    wordings: [
      [
        /^(?:\W{0,3}|\[OK\] |Success[:!] )No (?:issues|(?:syntax )?errors|problems|violations|hints)(?: found| detected)?\b|^Syntax OK$| syntax OK$|^Success! The configuration is valid|^done \(passed successfully\)/i,
        'Success: no issues found in 4 source files',
        '[OK] No errors',
        'No issues found!',
      ],
      [
        /^(?:\*\* )?BUILD (?:SUCCESS|SUCCEEDED)|^\[SUCCESS\] |^Build (?:succeeded|complete)|[Cc]ompiled successfully|^✓ built in |^Finished .* target\(s\) in|^Tasks:\s+(?<all>[1-9]\d*) successful, \k<all> total|^\[100%\] Built target|Successfully ran target/,
        'BUILD SUCCESSFUL in 2s',
        'Tasks:    4 successful, 4 total',
        'Finished `dev` profile [unoptimized] target(s) in 0.3s',
      ],
    ],
  },
  {
    means: 'faults',
    kind: 'lint',
    wordings: [
      [/^[^.]+\.{3,}Failed$/, 'ruff.........Failed'],
      [
        /Code style issues found|found too many warnings|^Max warnings exceeded|would be reformatted|^[Ww]ould reformat|^Diff in \S+|Imports are incorrectly sorted|Some (?:errors|warnings) were emitted|^Your code has been rated at -?\d\.|--check-formatted\.$/,
        '[warn] Code style issues found in 2 files.',
        'ESLint found too many warnings (maximum: 0).',
        'Would reformat: cart.py',
      ],
    ],
  },
  {
    means: 'faults',
    wordings: [
      [
        /^error: (?:could not compile|aborting due to)|^Total errors(?: found)?: [1-9]|Failed to compile|^COMPILATION ERROR|Compilation (?:failed|failure|error)|^error during build|compiled with [1-9]\d* errors?|^error: Type checking failed|^Build failed with \d+ error/,
        'error: could not compile `shop` (lib) due to 1 previous error',
        'COMPILATION ERROR :',
      ],
    ],
  },
  {
    means: 'gave-up',
    wordings: [
      [
        /^g?make(?:\[\d+\])?: \*\*\* .*Error \d+$|^error: (?:script ".*" exited|[Rr]ecipe `.*` failed|Command failed with exit code)|^error Command failed|^npm (?:ERR!|error) (?:code (?:\d|ELIFE)|Lifecycle|Test failed)|ELIFECYCLE|ERR_PNPM_RECURSIVE_\w+_FIRST_FAIL|ERROR task failed|^task: Failed to run task|^ERROR +run failed|^rake aborted|returned with error code \d/,
        'make: *** [Makefile:3: test] Error 1',
        'npm error code 1',
        'error: recipe `build` failed on line 2 with exit code 1',
      ],
      [
        /^(?:\*\* )?BUILD FAIL|^(?:FAILURE: |ninja: )?[Bb]uild (?:failed|FAILED|stopped)|^> Task \S+ FAILED$|^FAILED: Build did NOT|evaluation failed :\(|^ERROR conda.*` failed\./,
        'BUILD FAILURE',
        'ninja: build stopped: subcommand failed.',
      ],
      [
        /^(?:panic: |Segmentation fault|Fatal Python error|FATAL ERROR: .*heap|Killed$|Bail out!)/,
        'panic: runtime error: index out of range',
      ],
    ],
  },
]
