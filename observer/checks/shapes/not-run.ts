import type { Shape } from '../shape.js'

/** Why a check never got to its work. observer/errors knows the complaints that any program makes. */
export const notRun: Shape[] = [
  {
    means: 'cannot-start',
    wordings: [
      [/^\S+ \*\*\* .* Stop\.$/, 'Makefile:2: *** missing separator.  Stop.'],
      [
        /^(?:[\w.-]+: )?(?:error|problem|failure) (?:while |when )?(?:read|load|pars)ing .{0,60}(?:config|manifest|\.toml|\.ya?ml|rc\b)/i,
        "error: error reading Clippy's configuration file: invalid array",
      ],
      [
        /^(?:ERROR: )?usage:|^tsc: The TypeScript Compiler|^Oops! Something went wrong|^● (?:Validation Error|Unrecognized CLI)|^error TS(?:5\d{3}|6\d{3}|18002):|tsconfig\S*\.json\S* .*error TS|^(?:MSBUILD : )?error MSB1\d{3}|This is not the tsc command/i,
        'Usage: bats [OPTIONS] <tests>',
        "error TS5023: Unknown compiler option '--fast'.",
      ],
      [
        /^(?:[\w.-]+: )?(?:error: |fatal: )?(?:failed|unable|could not|couldn't|cannot|can't) (?:to )?(?:load|parse|read|find|locate|open|resolve) .{0,60}(?:config|manifest|\.toml|\.ya?ml|project|Gemfile)|^go: (?:errors parsing|cannot find main module|go\.mod file not found)|does not contain main module/i,
        'failed to load config from vitest.config.ts',
        'error: could not find `Cargo.toml` in `/shop`',
      ],
      [
        /^(?:\w+: |\W{0,3}\[ ?ERROR ?\] )?(?:invalid|unknown|unrecognized|unexpected|illegal|bad) (?:command[ -]line |\w+ (?=flag|option))?(?:option|flag|argument|value|switch|config)|^--> \S*(?:Cargo|pyproject|clippy|ruff)\.toml:|^flag provided but not defined|^Error: (?:Missing required provider|Module not installed)|^ruff failed$|^Startup Error$|configuration resulted in errors|Non-(?:parseable|resolvable) .*POM|there is no POM in this directory|Unknown lifecycle phase|^Task '.*' not found in|Could not resolve (?:all )?(?:dependencies|files)/i,
        "Invalid option '--env' - perhaps you meant '--ext'?",
        'Unknown value for --severity.',
      ],
    ],
  },
  {
    means: 'cannot-load',
    wordings: [
      [
        /errors? during collection|^_* ?ERROR collecting |^ImportError while (?:importing test|loading conftest)|Failed to import test module|unittest\.loader\._FailedTest/,
        'Interrupted: 1 error during collection',
        'ImportError: Failed to import test module: test_cart',
      ],
      [
        /^FAIL\s+\S+ \[(?:build|setup) failed\]$|^FAIL +(?:\S+ +)?(?<file>\S+) \[ \k<file> \]$|^● Test suite failed to run|^Failed Suites \d|^Exception during run:|^# Unhandled error between tests|^✘ Uncaught exception in /,
        'FAIL\tshop/cart [build failed]',
        'FAIL  a.test.js [ a.test.js ]',
        '● Test suite failed to run',
      ],
      [
        /^An error occurred (?:while loading|in a `before\(:suite\)`)|errors? occurred outside of examples|^Failed to load "|Error: Failed to load file |No plan found in TAP output|^No subtests run|^BEGIN failed--|^An error occurred inside PHPUnit|^Error in bootstrap script|^not ok \d+ (?:setup_file failed|bats-gather-tests)|Testing cancelled because the build failed/,
        'An error occurred while loading ./spec/cart_spec.rb.',
      ],
    ],
  },
  {
    means: 'missing-import',
    wordings: [
      [
        /^(?:E +|# )?(?:(?:builtins\.)?(?:ModuleNotFound|Import|Load|Syntax|Indentation)Error\b|(?:Error(?: \[\w+\])?|error): (?:Cannot find (?:module|package)|Failed to (?:resolve import|load url))|Cannot find module |Can't locate \S+ in @INC)|cannot load such file -- |Failed opening required |module '\S+' not found:|there is no package called/,
        "ModuleNotFoundError: No module named 'stripe'",
        "Error [ERR_MODULE_NOT_FOUND]: Cannot find package 'money'",
      ],
    ],
  },
]
