import type { Shape } from '../shape.js'

/** `src/a.ts:3:1`, `src/a.ts(3,1)`, `Cart.java:[3,1]` or `Dockerfile:3`. */
const PLACE = String.raw`(?:[A-Z]:)?[^\s:(]+(?::\d+(?:[:.]\d+)?(?:-\d+)?|\(\d+(?:,\d+)*\)|:\[\d+,\d+\])`
const at = (rest: RegExp): RegExp => new RegExp(`^${PLACE}${rest.source}`, rest.flags)

/** What linters, type checkers and compilers say about one place in the code. */
export const diagnostics: Shape[] = [
  {
    means: 'fault',
    kind: 'types',
    wordings: [
      [/(?:^|[ :])error (?<name>TS\d+): (?<message>.*)/, "src/a.ts(3,1): error TS2304: Cannot find name 'tax'."],
      [/^(?<name>TS\d+) \[ERROR\]: (?<message>.*)/, "TS2304 [ERROR]: Cannot find name 'tax'."],
      [
        /^\S+\.pyi?:\d+(?::\d+)?: error: (?<message>.*?)(?: {2}\[(?<name>[a-z-]+)\])?$/,
        'cart.py:3: error: Name "tax" is not defined  [name-defined]',
      ],
      [
        at(/ - error: (?<message>.*?)(?: \((?<name>report\w+)\))?$/),
        'cart.py:3:5 - error: "tax" is not defined (reportUndefinedVariable)',
      ],
      [/^Type error: (?<message>.+)/, "Type error: Cannot find name 'tax'."],
    ],
  },
  {
    // These linters fail on any finding, whatever they call it.
    means: 'fault',
    kind: 'lint',
    wordings: [
      [
        /^\^[-^]* (?<name>SC\d{4})(?: \(\w+\))?: (?<message>.*)/,
        '^-- SC2086 (info): Double quote to prevent globbing.',
      ],
      [
        /^https:\S+\/(?<name>SC\d{4}) -- /,
        'https://www.shellcheck.net/wiki/SC2154 -- unset_name is referenced but not ...',
      ],
      [at(/: \w+: (?<message>.*) \[(?<name>SC\d{4})\]$/), 'a.sh:2:4: note: Double quote to prevent globbing. [SC2086]'],
      [
        at(/:? (?:error )?(?<name>(?!CS|FS|BC|TS)[A-Z]{1,5}\d{3,4})(?:\/[\w/-]+)?:? (?:\[\*\] |\w+: )?(?<message>.*)/),
        'cart.py:1:8: F401 [*] `os` imported but unused',
        'cart.py:1:0: C0114: Missing module docstring (missing-module-docstring)',
        'a.md:3 MD012/no-multiple-blanks Multiple blank lines',
      ],
      [
        at(/: [CRWEF]: (?:\[Correctable\] )?(?<name>\w+\/[\w/]+): (?<message>.*)/),
        'cart.rb:1:1: C: [Correctable] Style/StringLiterals: Prefer single quotes.',
      ],
      [at(/: (?<name>[A-Z]\w+\/[\w/]+): (?<message>.*)/), 'cart.rb:1:1: Style/StringLiterals: Prefer double quotes.'],
      [at(/: \((?<name>[EW]\d{3})\) (?<message>.*)/), "cart.lua:1:7: (W211) unused variable 'tax'"],
      [
        /^\S+\.go:\d+(?::\d+)?: (?!error: )(?<message>.*) \((?<name>[a-z][a-z0-9_]+|[A-Z]{1,2}\d{4})\)$/,
        'cart.go:9:2: Error return value is not checked (errcheck)',
      ],
      [
        /^L: *\d+ \| P: *\d+ \| +(?<name>\w+) \| (?<message>.*)/,
        'L:   1 | P:   1 | LT01 | Expected only single space.',
      ],
      [
        /^>> Issue: \[(?<name>\w+):\w+\] (?<message>.*)/,
        '>> Issue: [B602:subprocess_popen_with_shell_equals_true] subprocess call with shell=True',
      ],
      [
        /^(?:Warning|Notice|Error): (?<message>.*) \((?<name>[a-z]+_[a-z_]+)\)$/,
        'Warning: variable "a" is declared but not used (terraform_unused_declarations)',
      ],
      [
        /^(?<message>\S.*) at line \d+, column \d+\. .*\(Severity: \d\)$/,
        'Code before strictures are enabled at line 1, column 1.  See page 429 of PBP.  (Severity: 5)',
      ],
      [
        /^\d+ \| ERROR +\| (?:\[.\] )?(?<message>.*?)(?: \((?<name>\w+(?:\.\w+){2,3})\))?$/,
        '3 | ERROR | [x] Missing file doc comment (PEAR.Commenting.FileComment.Missing)',
      ],
      [
        /^(?:error|warning) [•-] (?:\S+:\d+:\d+ - )?(?<message>.*?)(?: • \S+)? [•-] (?<name>[a-z_]+)$/,
        "error - lib/a.dart:3:5 - Undefined name 'tax'. - undefined_identifier",
      ],
      [
        /^\d+:\d+ +(?:error|✖) +(?<message>.*?)(?: {2,}\(?(?<name>[\w@/.-]+)\)?)?$/,
        "1:7   error    'unused' is never used  no-unused-vars",
        '1:81  error  line too long  (line-length)',
      ],
      [
        /^[×x] (?<name>[\w-]+\([\w/-]+\)): (?<message>.*)/,
        '× eslint(no-debugger): `debugger` statement is not allowed',
      ],
    ],
  },
  {
    means: 'warning',
    wordings: [
      [
        /^\d+:\d+ +(?:warning|⚠) +(?<message>.*?)(?: {2,}\(?(?<name>[\w@/.-]+)\)?)?$/,
        "3:1   warning  Unexpected 'debugger' statement  no-debugger",
      ],
      [
        at(/:? (?:- )?\[?(?:warning|note|info|style|hint)\b\]?(?: (?<name>[A-Z]+\d+))?:? (?<message>.*)/i),
        'a.c:3:9: warning: unused variable [-Wunused-variable]',
      ],
      [at(/: [CRWEF]: \[Corrected\] /), 'cart.rb:1:1: C: [Corrected] Style/StringLiterals: Prefer single quotes.'],
      [/^(?:warning(?:\[(?<name>[\w-]+)\])?:|w:) (?<message>.*)/, 'warning: unused variable: `tax`'],
    ],
  },
  {
    means: 'fault',
    wordings: [
      [
        at(/ ?: (?:fatal )?error (?<name>[A-Z]+\d+): (?<message>.*)/),
        "Cart.cs(3,9): error CS0103: The name 'tax' does not exist",
      ],
      [
        at(/:? \[?(?:fatal )?error\b\]?:? ?(?<message>.*)/i),
        'a.c:3:1: error: expected ;',
        'Cart.java:3: error: cannot find symbol',
      ],
      [/^error\[(?<name>[\w-]+)\]:? (?<message>.*)/, 'error[E0425]: cannot find value `tax` in this scope'],
      [
        /^(?:vet(?:\.exe)?: )?(?:[A-Z]:)?[^\s:(]+\.\w+(?::\d+:\d+:|:\[\d+,\d+\]) (?<message>.+)/,
        'cart/cart.go:5:39: undefined: tax',
        'Cart.java:[1,58] cannot find symbol',
      ],
      [/^on \S+\.tf line \d+/, 'on main.tf line 2, in output "a":'],
      [
        /^e: \S+ (?<message>.*)|^(?:PHP )?Parse error: |^\*\* \((?:Compile|Syntax|TokenMissing)Error\)|undefined reference to |^✘ \[ERROR\] |^ERROR in \S+|^-- (?:\[E\d+\] .*)?Error: \S+:\d+|^Error: (?:Unbound|This expression has type|Syntax error)/,
        'e: file:///Cart.kt:3:5 Unresolved reference: tax',
        "main.c:(.text+0x9): undefined reference to `total'",
      ],
    ],
  },
  {
    means: 'code',
    kind: 'types',
    // The last line of a long message.
    wordings: [[/ \((?<name>report[A-Z]\w+)\)$/, '"str" is not assignable to "int" (reportAssignmentType)']],
  },
  {
    means: 'code',
    kind: 'lint',
    wordings: [
      [
        /^(?:at )?\S+ (?<name>(?:lint|assist)\/[\w/]+|format|organizeImports)(?: +FIXABLE)? +━/,
        'src/a.ts:1:7 lint/correctness/noUnusedVariables  FIXABLE  ━━━━━━━━━━',
      ],
      [
        /^= help: for further information visit \S+clippy\S+#(?<name>\w+)$/,
        '= help: for further information visit https://rust-lang.github.io/rust-clippy/master/index.html#needless_return',
      ],
      [
        /^= note: `(?:-D |#\[deny\()(?:clippy::)?(?<name>[\w-]+)/,
        '= note: `-D unused-variables` implied by `-D warnings`',
      ],
      [/^(?<name>[A-Z]{1,5}\d{3,4}):? (?:\[\*\] )?(?<message>\S.*)/, 'F401 [*] `os` imported but unused'],
      [/^\* (?<name>[a-z][a-z0-9_]+): \d+$/, '* errcheck: 2'],
      [at(/: +(?<message>\S.*?) +\[(?<name>[\w/+]+)\] \[\d\]$/), 'a.cc:2:  Use int64_t  [runtime/int] [4]'],
      [/^- hook id: (?<name>\S+)/, '- hook id: trailing-whitespace'],
      [/^🪪 +(?<name>[\w.]+)/, '🪪  variable.undefined'],
      [
        /^ERROR: (?<name>[A-Z]\w+) - \S+:\d+:\d+ - (?<message>.*)/,
        'ERROR: UndefinedVariable - src/Cart.php:3:9 - Cannot find $tax',
      ],
    ],
  },
]

/** The code with which many tools end a message: `[no-undef]`, `(line_length)`, `[-Werror=unused-variable]`. */
export const TRAILING_CODE = / [[(](?:Error\/|Warning\/)?(?<name>[\w@:/=,.+-]*[a-z][\w@:/=,.+-]*|[A-Z]+-?\d+)[\])]$/
