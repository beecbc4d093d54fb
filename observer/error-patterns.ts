import type { Cause } from '../toolcall/observation.js'

export interface ErrorPattern {
  kind: Cause['kind']
  /** Tried on one line. Its first group, if any, is what the error names. */
  pattern: RegExp
  /** A line that it must match. */
  example: string
}

const QUOTE = '[\'"`‘’]'
const NAME = '([^\\s\'"`‘’]+)'

/** `<name>` stands for one word, with or without quotes. */
const wording = (kind: Cause['kind'], source: string, example: string): ErrorPattern => ({
  kind,
  pattern: new RegExp(source.replace('<name>', `${QUOTE}?${NAME}${QUOTE}?`), 'i'),
  example,
})

/** Errors that say what is wrong with the call, the more telling first. */
export const WRONG_CALLS: ErrorPattern[] = [
  wording('missing-program', 'command not found: <name>$', 'zsh: command not found: python'),
  wording('missing-program', '(?:^|\\s)<name>: command not found', 'bash: line 1: python: command not found'),
  wording('missing-program', 'sh: (?:\\d+: )?<name>: not found$', '/bin/sh: 1: python: not found'),
  wording('missing-program', '(?:^|\\s)<name> is not recognized as', "The term 'rg' is not recognized as a cmdlet"),
  wording(
    'missing-program',
    '^(?:env|xargs|timeout): (?:failed to run command )?<name>: No such',
    'env: node: No such file',
  ),
  wording('missing-program', 'exec: <name>: executable file not found', 'exec: "ps": executable file not found'),
  wording('missing-program', '^Command <name> not found', "Command 'python' not found, did you mean:"),
  wording('missing-program', '(?:ENOENT.*_spawn|^spawn(?=.* ENOENT)) <name>', 'spawn /opt/bin/rg ENOENT'),
  wording('missing-program', '^<name> was not found; run without', 'Python was not found; run without arguments'),
  wording('missing-program', 'Failed to spawn: <name>$', 'error: Failed to spawn: `pyright`'),
  wording('unmatched-glob', 'no matches found: (.+)', 'zsh: no matches found: --include=*.ts'),
  wording('unknown-option', `(?:illegal|invalid|unknown) option -- ${QUOTE}?([\\w-]+)`, 'cat: illegal option -- A'),
  wording(
    'unknown-option',
    '(?:unknown|unrecogni[sz]ed|unexpected|invalid|unsupported|no such|bad) (?:shorthand |command.line |compiler )?(?:flag|option|switch|argument|primary|predicate)s?:? <name>',
    'unknown flag: --stat',
  ),
  wording('unknown-option', 'flag provided but not defined: <name>', 'flag provided but not defined: -e'),
  wording(
    'unknown-option',
    '(?:^|\\s)(-[\\w-]+): (?:invalid|unknown) (?:option|primary)',
    'find: -printf: unknown primary',
  ),
  wording(
    'unknown-option',
    `argument ${QUOTE}(-[\\w-]+)${QUOTE} which wasn`,
    "Found argument '--all' which wasn't expected",
  ),
  wording('unknown-option', '^Option <name> (?:was|has been) (?:replaced|removed)', 'Option "a" was replaced by "b".'),
  wording(
    'other',
    '^\\S*sh: (?:(?:line )?\\d+: )?<name>: (?:Permission denied|cannot execute|\\S+ bad interpreter)',
    'bash: line 1: ./run.sh: Permission denied',
  ),
  wording('other', '^(?:zsh|\\(eval\\)):(?:\\d+:)? permission denied: <name>', '(eval):1: permission denied: ./run.sh'),
  wording('other', '^Unknown (?:\\w+ )?field:? <name>$', 'Unknown JSON field: "merged"'),
  wording('other', '^(?:zsh|\\(eval\\)):\\d+: (?:read-only variable: \\w+|=\\S* not found)$', 'zsh:1: == not found'),
  wording(
    'unknown-command',
    '(?:unknown|unrecogni[sz]ed|no such|invalid) (?:sub)?(?:command|choice|task):? <name>',
    "error: unrecognized subcommand 'bun'",
  ),
  wording(
    'unknown-command',
    '(?:Missing script:|Script not found|No rule to make target) <name>',
    'Missing script: "build"',
  ),
  wording('unknown-command', '(?:\\sCommand|\\btask) (?!not )<name> (?:not )?found', 'error Command "lint" not found.'),
  wording('unknown-command', 'know how to build task <name>', "Don't know how to build task 'test'"),
  wording('unknown-command', '^go (?!mod:|work:)<name>: unknown command$', 'go lint: unknown command'),
  wording('unknown-command', '(?:^|\\s)<name> is not an? \\w+ command', "git: 'stats' is not a git command."),
  wording(
    'ignored-path',
    'paths are ignored by one of',
    'The following paths are ignored by one of your .gitignore files:',
  ),
]

/** Errors that a test run may also print about the code under test. */
export const MISSING_THINGS: ErrorPattern[] = [
  wording(
    'too-large',
    'exceeds maximum allowed|(?:file|response) (?:is )?too large',
    'File content exceeds maximum allowed size',
  ),
  wording(
    'stale-file',
    'File has (?:been (?:unexpectedly )?modified|not been read)',
    'File has been modified since read',
  ),
  wording('missing-path', `Cannot find module ${QUOTE}(/[^'"]+)${QUOTE}$`, "Error: Cannot find module '/app/seed.js'"),
  wording(
    'missing-module',
    '(?:No module named|Cannot find (?:module|package|dependency)) <name>',
    "No module named 'yaml'",
  ),
  wording('directory', '^EISDIR', 'EISDIR: illegal operation on a directory, read'),
  wording(
    'missing-path',
    '^(?:Error: )?(?:(?:File|Path|Directory) (?:does not exist|not found)|(?:ENOENT: )?no such file or directory$)',
    'File does not exist.',
  ),
  wording('missing-path', 'pathspec <name> did not match', "fatal: pathspec 'a.ts' did not match any files"),
  wording(
    'missing-path',
    'ambiguous argument (?!\\S*(?:\\.\\.\\w|origin/))<name>: unknown',
    "fatal: ambiguous argument 'a.ts': unknown revision",
  ),
  wording('missing-path', "can't open file <name>:", "python3: can't open file 'a.py': [Errno 2]"),
  wording(
    'missing-path',
    'no such file or directory(?::|, (?:open|l?stat|scandir)) <name>',
    'cd: no such file or directory: web',
  ),
  wording(
    'missing-path',
    '(?:^|\\s)(?!ENOENT)<name>(?:: open)?: No such file or directory',
    'cat: a.txt: No such file or directory',
  ),
]

/** Faults of the moment, which say nothing about the call. */
export const TRANSIENT =
  /\b(?:ECONNRESET|ETIMEDOUT|EAI_AGAIN|ENOTFOUND|ENETUNREACH|EHOSTUNREACH)\b|could not resolve host|temporary failure|temporarily unavailable|network is unreachable|no route to host|fetch failed|unable to access 'http|early EOF|remote end hung up|(?:request|read|connect) timed? ?out|^(?!.*(?:localhost|127\.0\.0\.1|::1|\.sock)).*(?:ECONNREFUSED|connection refused|failed to connect)|network (?:error|timeout)|connection (?:reset|timed out)|operation timed out|socket hang up|handshake timeout|i\/o timeout|error connecting to|rate limit|too many requests|service unavailable|bad gateway|gateway time-?out|overloaded|(?:HTTP|status(?: code)?|error):? (?:429|50[0234])\b|index\.lock|acquir\w+ (?:the )?(?:\w+ )?lock|could not get lock|database is locked|shell cwd recovered|try again later/i

/** A check that says this never got as far as checking anything. */
export const CANNOT_START =
  /go\.mod file not found|(?:cannot find|does not contain) main module|could not (?:read|find) (?:a )?`?(?:package\.json|Cargo\.toml)|no makefile found|No `?pyproject\.toml`? found|ERR_PNPM_NO_(?:PKG|IMPORTER)_MANIFEST|no configuration file provided|\berror MSB1\d{3}\b|no POM in this directory|No plugin found for prefix|You have already activated|does not contain a Gradle build|Could not locate Gemfile|could not find a composer\.json|no Go files in|no library targets found|No workspaces found|couldn't find an eslint\.config|^error TS5042|Cannot connect to the Docker daemon|Unable to locate a Java Runtime/i

export const TIMED_OUT = /\b(?:command|search|tool \S+|execution) timed out\b/i

export const CONFLICT = /^CONFLICT \(|^error: could not apply |^Automatic merge failed/

/** How tests, linters and compilers report faults. */
export const FAULTS =
  /^(?:--- FAIL|FAIL\b|FAILED\b|\(fail\) |not ok \d|# fail [1-9]|error\[E\d+\]|Found [1-9]\d* errors?|[1-9]\d* (?:fail(?:ed|ing)?|issues?:)(?:$|,| in ))|\b(?:Tests?|Test Files|Suites):?\s+[1-9]\d* failed|= [1-9]\d* failed|test result: FAILED|\berror (?:TS|CS)\d+|^\S+\.\w+:\d+(?::\d+)?: error\b|Tests run: \d+, Failures: [1-9]|\d assertions, [1-9]\d* failures|^FAILURES!|could not compile|\[build failed\]|^\S+\.go:\d+:\d+: |✖ \d+ problems? \([1-9]|Failed to compile|Build failed|BUILD FAIL|\d examples?, [1-9]\d* failures?|Code style issues found|^AssertionError/

/** Those of them that a build also prints when it was called wrongly. */
export const VERDICT = /^FAIL$|\[setup failed\]$|BUILD FAIL|^FAILURE: Build failed|^error TS5\d{3}/

/** How a program says that it gave up. */
export const CRASH =
  /^(?:Traceback \(most recent|panic: |npm (?:ERR!|error) |make(?:\[\d+\])?: \*\*\*|Node\.js v\d+\.|Segmentation fault|thread '[^']*' panicked|error: script ".*" exited)|ELIFECYCLE|ERR_PNPM|ERROR task failed/
