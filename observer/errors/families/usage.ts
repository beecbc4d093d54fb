import type { Family } from '../family.js'

/** The program started, and turned down a word of the call. */
export const usage = {
  'unknown-option': [
    [/(?:illegal|invalid|unknown) option -- ['"`‘]?([\w-]+)/i, 'cat: illegal option -- A'],
    [
      /(?:unknown|unrecogni[sz]ed|unexpected|invalid|unsupported|no such|bad) (?:shorthand |command.line |compiler )?(?:flag|option|switch|argument|primary|predicate)s?:? <name>/i,
      'unknown flag: --stat',
    ],
    [/(?:matches|because the) parameter name <name>/i, "A parameter cannot be found that matches parameter name 'la'."],
    [/flag provided but not defined: <name>/i, 'flag provided but not defined: -e'],
    [/(?:^|\s)(-[\w-]+): (?:invalid|unknown) (?:option|primary)/i, 'find: -printf: unknown primary'],
    [/argument ['"`‘](-[\w-]+)['"`’] which wasn/i, "Found argument '--all' which wasn't expected"],
    [/^The (?:option )?"(-[\w-]+)" (?:option )?does not exist/, 'The option "--no-update" does not exist'],
    [/^Option <name> (?:was|has been) (?:replaced|removed)/i, 'Option "a" was replaced by "b".'],
  ],
  'unknown-field': [[/^Unknown (?:\w+ )?field:? <name>$/i, 'Unknown JSON field: "merged"']],
  'unknown-command': [
    [
      /(?:unknown|unrecogni[sz]ed|no such|invalid) (?:sub)?(?:command|choice|task):? (?!code )<name>/i,
      'unknown command "st"',
    ],
    [/(?:Missing script:|Script not found|No rule to make target) <name>/i, 'Missing script: "build"'],
    [/(?:\sCommand|\btask) (?!not )<name> (?:not )?found/i, 'error Command "lint" not found.'],
    [/know how to build task <name>/i, "Don't know how to build task 'test'"],
    [/^go (?!mod:|work:)<name>: unknown command$/i, 'go lint: unknown command'],
    [/(?:^|\s)<name> is not an? \w+ command/i, "git: 'stats' is not a git command."],
  ],
  // Of an unknown command: a manifest lacks it, so another folder or a later edit may have it.
  'missing-script': [[/script|target|task|recipe|Command .* not found/i, 'Missing script: "build"']],
  'unknown-agent': [[/^Agent type .* Available agents: (.+)/, "Agent type 'a' not found. Available agents: Plan"]],
  // Which options and how many operands it was given is at fault, whatever their values.
  'wrong-form': [
    [/accepts (?:at most )?\d+ arg|too many (?:positional )?arguments/i, 'accepts at most 1 arg(s), received 2'],
    [/arguments are required|required (?:flag|option|argument)/i, 'required flag(s) "name" not set'],
    [/-[a-z]\S* (?:\S+ )?(?:cannot be used (?:with|together)|is required when)/, "'--lib' cannot be used with '--doc'"],
  ],
  withdrawn: [
    [
      /^(?!.*warn).*(?:\bdeprecated\b|no longer (?:supported|available))/i,
      'GraphQL: Projects (classic) is being deprecated',
    ],
  ],
  'shows-usage': [
    [/^usage: |^For more information, try |^(?:Run|Try|See) .{1,60}--help/i, 'Usage: cargo insta accept'],
  ],
  // A tool's server checked the call against its schema. The lines after it say more.
  'bad-parameters': [
    [/Invalid arguments for tool|validation errors? for |Input validation error/, 'Invalid arguments for tool "find":'],
    [/missing required (?:parameter|argument)/i, 'missing required parameter: pullNumber'],
  ],
  'wants-no-string': [
    [/expected\W+(?:number|integer|boolean)\W+received\W+string/i, 'Expected number, received string'],
    [/' is not of type '(?:number|integer|boolean)'/, "Input validation error: '20' is not of type 'integer'"],
  ],
  'calls-it-wrong': [
    [/unknown|not exist|no such|not found|invalid|unsupported|deprecated|removed/i, 'no such column: total'],
    [/not (?:supported|allowed|permitted|available|valid)|unable to fetch/i, 'Format "csv" is not supported'],
  ],
  // What a one-liner was fed, or its own text, was wrong this once.
  'bad-input': [
    [
      /^(?:[\w.]*JSONDecode|Syntax|Indentation|Index|Value|Attribute|Name|Reference)Error\b/,
      'IndexError: out of range',
    ],
    [/^TypeError: |^KeyError: (?!\W?[A-Z][A-Z\d]*_)/, "KeyError: 'total'"],
    [/^(?:jq: |parse error: )|failed to parse jq|^awk: .*syntax error/, 'jq: error (at <stdin>:1): Cannot index array'],
  ],
} satisfies Family
