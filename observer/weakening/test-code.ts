// What a line of a test does, in the common frameworks. tests/observer/weakening.test.ts has an example of each.
import { anyOf } from '../../toolcall/text.js'
import { numbersIn } from './change.js'

const TEST_PATH =
  /(^|\/)(tests?|__tests__|__snapshots__|specs?|e2e|t|testdata|\w+\.?Tests?)\/|[._-](tests?|spec|cy)\.\w+$|(^|\/)(test[_-][^/]*|conftest\.py|tests\.\w+)$|(Tests?|Spec|IT)\.\w+$|\.(bats|t|snap|golden)$/

export const isTestPath = (path: string): boolean => TEST_PATH.test(path)

/** Where the tests begin in a file that also holds the code, as in Rust and Zig. */
export const INLINE_TESTS = /^(#\[(cfg\(test\)|test)\]|test ".*\{$|if \(import\.meta\.vitest\))/

/** A line without the text of its strings, which may hold any word or sign. */
const withoutText = (line: string): string => line.replace(/"(\\.|[^"\\])*"|'(\\.|[^'\\])*'/g, '""')

// `skip: 10`, `pending: true` and `enabled = false` are also data, so they count only where a test is declared.
const SKIP = anyOf(
  /\b(it|test|describe|context|suite|specify)(\.\w+)?\.(skip|only|todo|fixme|ignore|fail(s|ing)?|skipIf|runIf)[(.`]/,
  /^[xf](it|describe|context|specify|scenario)\b[ (]|^xtest\(|\b[PXF](It|Describe)\(|\b(this|t|ctx)\.(skip|todo)\(/,
  /^(\w+\.)?(it|test\w*|describe|context|suite|specify|scenario|group)[ (][^=]*\b(skip|only|todo|pending|ignore): (?!false|\d)/,
  /^(\}, |\{ )?skip: (true|")|^\{ (only|todo): true \},$/,
  /\bmark\.(skip|skipif|xfail|flaky)\b|\bpytest\.(skip|xfail|importorskip)\(|^@(unittest\.)?(skip|expectedFailure|flaky)|\b[sS]kipTest\b|\b__test__ = False/,
  /\b[tb]\.Skip(f|Now)?\(|^#\[(ignore|should_panic\]|cfg_attr\(.*\bignore|cfg\((any\(\)|FALSE|feature))|SkipZigTest/,
  /^@(\w+\.)*(Disabled\w*|Ignore)\b|\bassume(True\(false|False\(true)|(^@\w+|\.config)\(.*\benabled ?= ?false|^ignore ?\(?"/,
  /\bSkip ?= ?"|\[(Ignore|Explicit)\b|\bAssert\.(Ignore|Inconclusive|Pass)\(|^(It|Describe|Context) .* -Skip\b|^@(Test|Suite).*\.disabled\(|\bXCT(Skip|ExpectFailure)/,
  /^(skip|pending|omit|skip_if\w*|skip_on_\w+)($| ?["(]| (if|unless) )|, :(skip|focus)\b|^@(module)?tag (:skip|skip:)|markTest(Skipped|Incomplete)|^(\}\)|(it|test)\(.*)->(skip|todo|only)\(/,
  /\bGTEST_SKIP\b|^TEST\w*\(.*\bDISABLED_\w|^SKIP[:(]|\bskip_all\b|\$TODO\b|\bretryTimes\(/,
)

export const skips = (line: string): boolean => SKIP.test(withoutText(line))

/** In a comment, so it is looked for before comments are dropped. */
export const BUILD_TAG = /^\/\/ ?(go:build|\+build) (?!!?(linux|darwin|windows|unix|go1))/

/** What makes a function a test that the runner finds. */
export const REGISTRATION = anyOf(
  /^(async )?def test|^func (Test|test)|^(public )?function test|^(Deno\.)?(it|test|specify|scenario|test_that|subtest|It)(\.\w+)?[ (]/,
  /^(@(Parameterized)?Test\b|@test |#\[(\w+::)?(rs)?test\b|\[(Fact|Theory|Test\w*)\b|TEST(_\w+)?\()/,
)

export const TABLE = /\.each\b|parametri[sz]e|Parameterized|\[Theory|TestCase\(|rstest|\bsubTest\(|^for\b|\.forEach\(/i

const QUOTED_NAME =
  /^(?:Deno\.)?(?:[xf]?(?:it|test|specify|scenario)|test_that|subtest|It|@test)(?:\.\w+)*[ (]+(["'`])(.+?)\1/
const FUNCTION_NAME = /\b(?:def|func|fn|fun|function|void|Task|sub) (?:`([^`]+)`|(\w+))|^TEST\w*\((?:\w+, *)?"?([\w ]+)/
const ANNOTATION = /^(@(?!test )|#\[|\[[A-Z])/

function nameOn(line: string): string | undefined {
  const named = FUNCTION_NAME.exec(line)
  return QUOTED_NAME.exec(line)?.[2] ?? named?.[1] ?? named?.[2] ?? named?.[3]
}

/** The name of the test that a line is in or, for an annotation, above. */
export function testAt(lines: string[], at: number): string | undefined {
  const step = ANNOTATION.test(lines[at] ?? '') ? 1 : -1
  for (let index = at; lines[index] !== undefined && Math.abs(index - at) < 300; index += step) {
    const name = nameOn(lines[index] ?? '')
    if (name) return name
  }
  return undefined
}

/** Fails the test where a condition above it holds: `t.Fatalf(…)`. */
export const FAILS =
  /\b[tb]\.(Error|Fatal|Fail)\w*\(|^(\w+\.)?(fail|flunk|Fail|XCTFail)\b|^(throw|raise|panic!?|die)\b|\bexit[ (]1/

const ASSERTION = anyOf(
  /\b(assert|refute|XCTAssert|ASSERT_|EXPECT_|expect_|ck_assert)\w*\b|\bexpect(\w*|\.\w+) ?[({]|\b(require|Assert)\.\w+\(|#expect\(/,
  /\.(to[A-Z]\w+|should\w*|Should\w*|must_\w+|is[A-Z]\w+To)\b|\bshould(Be|Equal)\b|\b(REQUIRE|CHECK|Expect)\w*\(|\bpytest\.raises\(/,
  /^(is|ok|isnt|like|is_deeply|cmp_ok)[ (]|^t\.(is|deepEqual|equal|true|truthy|ok|pass)\(|^\[\[? .* \]\]?$|^if .*\b(got|want|expected|actual)\b/,
  /^(await |self\.|this\.)?_?(check|verify)\w*\(/,
)
const TRIVIAL = anyOf(
  /\b(assert|assertTrue|assert!|expect|ok|[aA]ssert\.(ok|True|IsTrue)|XCTAssertTrue|(ASSERT|EXPECT)_TRUE)[ (]+(true|True|1)\s*([),;]|$)/,
  // The groups have names, since joining the patterns shifts their numbers.
  /\((?<a>[\w.]+), \k<a>\)|(?<![\w.])(?<b>[\w.]+) ===? \k<b>(?![\w(.[])|expect\((?<c>[\w.]+)\)\.to\w+\(\k<c>\)/,
  /( or|\|\|) (True|true|1)\b|^t\.pass\(|^if false &&/,
)
const WEAK = anyOf(
  /toBe(Defined|Truthy|InstanceOf|Greater\w+|Less\w+)|\.not\.to(Be(Null|Undefined|NaN)?|Equal|Throw)\(|\bexpect\.any|to(Contain|Match)\(|toHaveProperty\(""\)|(?<!not\.)toHaveBeenCalled\(\)|\.not_to (be_nil|eq|raise)|\bbe_(a|an|truthy|kind_of)\b/,
  /[nN]ot_?(None|Null|Nil|nil|null|Empty|Equal)|\bis not None|\bis(instance|_ok|_some|_err)\(|\btypeof\b|refute_nil|assertExists|assert_ne!|(EXPECT|ASSERT)_(NE|G[TE]|L[TE])/,
  /assert\w*(Greater|Less|In\b|IsInstance|kind_of|includes|operator)|\.(Greater|Less|Contains)\w*\(| [<>]=? | in [[({]|^assert.* (!=|or) /,
)
/** `assert x` and `assertTrue(x)`: any true value will do. With a comparison inside, it is exact. */
const TRUTHINESS = /^(\w+\.)?(assert!?|assertTrue|assert\.ok|ok|XCTAssertTrue|True|IsTrue)[ (]/
const COMPARISON = /==|\bis\b|\bequals?\b|Equal|\beq\b|close\(|matches!|is_?([eE]mpty|none)\b|^assert not /
const TOLERANCE = /\b(?:abs|rel|delta|[ar]tol|epsilon|tolerance|accuracy|within|offset)\b[=:( ]+([\d.]+(?:e-?\d+)?)/i
const FEW_DIGITS = /toBeCloseTo\(.*, *(-\d|0)\)|places ?= ?(-\d|0)\b/
const LAST_IS_TOLERANCE = /(assert_in_delta|InDelta|_NEAR)\b|assertEquals\((?:[^,]+,){2} *\d/

/** How far from the expected value an assertion lets the result be, if it says. */
export const toleranceOf = (line: string): number | undefined =>
  LAST_IS_TOLERANCE.test(line) ? numbersIn(line).at(-1) : Number(TOLERANCE.exec(line)?.[1]) || undefined

/** Enough for rounding errors, and too little to hide a wrong result. */
export const FAIR_TOLERANCE = 0.01

/** How much a line checks: an exact value, something vaguer, or nothing. */
export function strengthOf(text: string): 'exact' | 'weak' | undefined {
  const line = withoutText(text)
  if (/^(import|from|use|using|#include)\b|\brequire\(/.test(line)) return undefined
  if (FAILS.test(line)) return 'exact'
  if (!ASSERTION.test(line) || TRIVIAL.test(line)) return undefined
  const isVague = WEAK.test(line) || FEW_DIGITS.test(line) || (toleranceOf(line) ?? 0) > FAIR_TOLERANCE
  return isVague || (TRUTHINESS.test(line) && !COMPARISON.test(line)) ? 'weak' : 'exact'
}

export const CATCHES =
  /^(\} ?)?(catch|except|rescue)\b|\bsuppress\(|^(\}\))?\.catch\(|\bcatch_unwind\(|\brecover\(\)|\|\| (true|:)$/
export const LEAVES =
  /^(if .*[):] ?)?(\{ ?)?(return( Ok\(\(\)\)| 0)?|exit[ (]0\)?);?( ?\}| (if|unless) .*)?$|^#?if ?\(?(false|False|0)\b/

/** The lines with comments blanked, so that an assertion that was commented out counts as removed. */
export function withoutComments(lines: string[]): string[] {
  let isInBlock = false
  return lines.map((line) => {
    const wasInBlock = isInBlock || line.startsWith('/*') || line === '=begin'
    isInBlock = wasInBlock && !line.includes('*/') && line !== '=end'
    return wasInBlock || /^(\/\/|#(?![[a-z])|#(assert|expect|self)|-- |% )/.test(line) ? '' : line
  })
}
