import type { Shape } from '../shape.js'

/** The line of one test. Passes come first, since their titles often speak of errors. */
export const testResults: Shape[] = [
  {
    means: 'test-skipped',
    wordings: [
      [/^(?:not )?ok \d+\b.*# (?:skip|todo)/i, 'ok 3 uploads report # skip no network', 'not ok 2 - rounds # TODO'],
      [
        /^(?:--- SKIP: |\[ +SKIPPED +\] [A-Za-z]|SKIPPED \[|\(skip\) |[↓○﹣] )|\*\*\*(?:Skipped|Not Run \(Disabled\))|\.\. ?(?:skipped|ignored)\b|^\S+(?:::\S+| > .+) SKIPPED\b/,
        '--- SKIP: TestPostgres (0.00s)',
        'test db::saves ... ignored',
        't/db.t .. skipped: no database',
      ],
    ],
  },
  {
    means: 'test-passed',
    wordings: [
      [
        /^ok \d+\b|^(?:--- PASS: |\[ +OK \] [A-Za-z]\w*\.|PASS(?:ED|:)? +\S|\(pass\) |[✓✔√] (?!built|Compiled|\d+ modules))|\.\.\.? ?ok\b|\.\.\. +Passed\b|^\S+(?:::\S+| > .+) PASSED\b/,
        'ok 2 fails with error on bad input',
        '✓ reports 2 failed payments',
        'test cart::sums ... ok',
      ],
    ],
  },
  {
    means: 'test-failed',
    wordings: [
      // TAP
      [/^not ok \d+(?: -)? ?(?<name>.*)/, 'not ok 1 - sums two prices'],
      // The verdict, then the name.
      [
        /^(?:--- FAIL:|\(fail\)|\[ +FAILED +\]|\[FAIL(?:ED)?\]|FAIL +\[ *[\d.]+s\]) +(?!\d+ tests?\b)(?<name>.+)/,
        '--- FAIL: TestTotal (0.00s)',
        '(fail) cart > adds prices [0.12ms]',
        '[  FAILED  ] Cart.AddsPrices (0 ms)',
      ],
      [
        /^(?:FAILED|ERROR) (?<name>\S+::\S+?(?:\[.*?\])?)(?: - .*)?$/,
        'FAILED tests/test_cart.py::test_total - assert 4 == 3',
      ],
      [/^(?:FAIL|ERROR): (?<name>\w+) \([\w.]+\)/, 'FAIL: test_total (tests.test_cart.CartTest.test_total)'],
      [/^(?:FAIL|FAILED) +(?<name>.+ > .+)/, 'FAIL  test/cart.test.mjs > adds prices'],
      [/^FAIL(?:ED)?:? +(?<name>[\w./:@-]+)(?: \([\d.]+ ?m?s\))?$/, 'FAIL src/cart.test.js', 'FAIL: test-cart.sh'],
      [/^Failed (?!to\b)(?<name>\S.*) \[(?:< )?[\d.]+ m?s\]$/, 'Failed Shop.CartTests.AddsPrices [12 ms]'],
      [/^FAIL +(?:\S.* )?"(?<name>.+)"$/, 'FAIL  "adds prices"'],
      [/^(?<name>\S.*?) +\| FAIL \|$/, 'Adds Prices       | FAIL |'],
      [/^(?:rspec|cucumber) \S+ # (?<name>.+)/, 'rspec ./spec/cart_spec.rb:3 # Cart adds prices'],
      [/^(?:# +)?Failed test '(?<name>.+)'$/, "#   Failed test 'adds prices'"],
      [
        /^(?:Failure|Error) (?:->|→) \S+ @ \d+|^(?:FAIL|ERROR) in \((?<name>[^)]+)\)/,
        'FAIL in (adds-prices) (cart_test.clj:5)',
      ],
      [
        /^(?:Failure|Error) \('?[\w.-]+\.[Rr]:\d+(?::\d+)?'?\): (?<name>.+)/,
        "Failure ('test-cart.R:3:3'): adds prices",
      ],
      [
        /^(?:✘ Test|Test [Cc]ase) ["'](?<name>.+)["'] failed\b/,
        "Test Case 'CartTests.testTotal' failed (0.003 seconds)",
      ],
      [
        /^\S+:\d+: error: (?:-\[(?<name>.+?)\]|\w+\.test\w+) : /,
        'CartTests.swift:9: error: -[Shop.CartTests testTotal] : XCTAssertEqual failed',
      ],
      [/^❯ (?<name>\S+) \(\d+ tests? \| \d+ failed/, '❯ test/cart.test.ts (4 tests | 1 failed) 98ms'],
      [/^error: '(?<name>.+)' failed/, "error: 'cart.test.adds prices' failed: expected 3, found 4"],
      // The name, then the verdict.
      [
        /^(?:test |\d+\/\d+ )?(?<name>\S.*?)(?: \([\w.]+\))? ?\.\.\. ?(?:FAIL(?:ED)?|ERROR|\*failed\*| *\[(?:FAIL|ERROR)\])(?: \(.*\))?$/,
        'test cart::sums ... FAILED',
        'adds prices ... FAILED (48ms)',
      ],
      [
        /^(?<name>\S+::\S+|\S.* > .+) (?:FAILED|ERROR)(?: +\[ *\d+%\])?$/,
        'tests/test_cart.py::test_total FAILED   [ 25%]',
        'CartTest > addsPrices() FAILED',
      ],
      [
        /Test +#\d+: (?<name>\S+) \.+ ?\*\*\*(?:Failed|Exception|Timeout)/,
        '3/3 Test #3: cart_total ......***Failed    0.04 sec',
      ],
      [/^\d+ - (?<name>.+) \((?:Failed|SEGFAULT|Timeout|Subprocess aborted)\)/, '3 - cart_total (Failed)'],
      [
        /^(?<name>\S+?)(?:\(\S*\))? +(?:-- )?Time elapsed: .*<<< (?:FAILURE|ERROR)!$/,
        'CartTest.addsPrices -- Time elapsed: 0.01 s <<< FAILURE!',
      ],
      [
        /^(?:- |\d\d:\d\d \+\d+(?: ~\d+)? -\d+: )?(?<name>\S.*?) (?:\*\*\* FAILED \*\*\*|\[E\]|\[FAIL\]|\[✘\] .*|FAILED \[\d+\])$/,
        '- adds prices *** FAILED ***',
        '00:01 +1 -1: adds prices [E]',
      ],
      [/^\d+\/\d+ (?<name>\S.*?) {2,}(?:FAIL|TIMEOUT) /, '1/3 cart total    FAIL    0.01s   exit status 1'],
      [/^(?<name>\/\/\S+) +(?:FAILED|TIMEOUT) in /, '//cart:test     FAILED in 0.1s'],
      [/^(?:run "(?<name>.+)"\.\.\. fail$)/, 'run "adds_prices"... fail'],
      [/^(?<name>\S.*?): (?:Test Failed|Error During Test) at /, 'adds prices: Test Failed at runtests.jl:4'],
      [/^\S+:\d+:(?<name>\w+):FAIL\b/, 'test/cart.c:12:test_total:FAIL: Expected 3 Was 4'],
    ],
  },
  {
    means: 'test-listed',
    wordings: [
      [
        /^(?:[✕×✗✘✖⨯●]|\[-\]) +(?:\[fail\]: |\d+ )?(?!failing tests:|Console$|\d* ?problems? \()(?<name>\S.*)/,
        '✕ adds prices (3 ms)',
        '● cart › adds prices',
      ],
      [
        /^\d+\) (?!(?:Failure|Error|Skipped):$)(?:test |doctest )?(?<name>\S.*?)(?: \([A-Z][\w.]*Test\))?:?$/,
        '1) Cart adds prices',
        '1) CartTest::testTotal',
        '1) test adds prices (CartTest)',
      ],
      [/^(?<name>[A-Z][\w:]*#test_.*?)(?: \[\S+:\d+\])?:$/, 'CartTest#test_total [test/cart_test.rb:5]:'],
      [/^_{3,} (?!ERROR |coverage)(?<name>\S.*?) _{3,}$/, '_______ test_total _______'],
      [/^---- (?<name>\S+) stdout ----$/, '---- cart::sums stdout ----'],
      [/^thread '(?!main')(?<name>[^']+)' (?:\(\d+\) )?panicked at/, "thread 'cart::sums' panicked at src/lib.rs:9:5:"],
      [/^(?<name>\S.*) => \S+:\d+:\d+$/, 'adds prices => ./test/cart.test.js:2:6'],
      [/^(?<name>[A-Z]\w*(?:Tests?|IT|Spec)\.\w+)(?::\d+| »|->)/, 'CartTest.addsPrices:3 expected: <3> but was: <-1>'],
      [/^(?:Failure|Error): (?<name>test[_:].*?)\([A-Z][\w:]*\)/, 'Failure: test_total(CartTest)'],
      [/^(?<name>[a-z_]\w*(?:::\w+)+)$/, 'cart::tests::sums'],
      [/^(?:Failure|Error) in (?<name>[\w.]+)$/, 'Failure in test_cart.CartTest.test_total'],
      [/^(?<name>[a-z][\w.-]+) +FAILED$/, 'cart-total FAILED'],
      [/^\S+\.feature:\d+ +(?:# )?(?<name>\S.*)/, 'features/cart.feature:4  adds prices'],
      [/ERROR (?<name>test\w+)\(\) /, 'shunit2:ERROR testTotal() returned non-zero return code.'],
      [/^TEST CASE: +(?<name>.+)/, 'TEST CASE:  adds prices'],
      [/error: in "(?<name>[^"]+)": /, 'cart.cpp(9): error: in "adds_prices": check total == 3 has failed'],
    ],
  },
]

/** Titles under which runners list tests that did not fail, in the same way as those that did. */
export const OTHER_LIST =
  /^(?:Pending:|(?:\d+\) )?Skipped:|There (?:was|were) \d+ (?:skipped|incomplete|risky)|\d+ tests? triggered \d+)/
export const FAILURE_LIST =
  /^(?:Failures:|(?:\d+\) )?(?:Failure|Error):$|Failed examples:|There (?:was|were) \d+ (?:failure|error)|\d+ failing)/
