import type { Family } from '../family.js'

/** A file or a module is missing or cannot be read. A test run may also say so of the code under test. */
export const files = {
  'too-large': [[/exceeds maximum allowed|(?:file|response) (?:is )?too large/i, 'File exceeds maximum allowed size']],
  'stale-file': [[/File has (?:been (?:unexpectedly )?modified|not been read)/i, 'File has been modified since read']],
  directory: [[/^EISDIR/i, 'EISDIR: illegal operation on a directory, read']],
  'missing-path': [
    [/Cannot find module ['"](\/[^'"]+)['"]$/i, "Error: Cannot find module '/app/seed.js'"],
    [/^(?:Error: )?(?:File|Path|Directory) (?:does not exist|not found)/i, 'File does not exist.'],
    [/^(?:Error: )?(?:ENOENT: )?no such file or directory$/i, 'ENOENT: no such file or directory'],
    [/pathspec <name> did not match/i, "fatal: pathspec 'a.ts' did not match any files"],
    [/ambiguous argument (?!\S*(?:\.\.\w|origin\/))<name>: unknown/i, "ambiguous argument 'a.ts': unknown revision"],
    [/Cannot find path <name> because/i, "Get-Content: Cannot find path '/app/a.txt' because it does not exist."],
    [/can't open file <name>:/i, "python3: can't open file 'a.py': [Errno 2]"],
    [/no such file or directory(?::|, (?:open|l?stat|scandir)) <name>/i, 'cd: no such file or directory: web'],
    [/(?:^|\s)(?!ENOENT)<name>(?:: open)?: No such file or directory/i, 'cat: a.txt: No such file or directory'],
  ],
  'missing-module': [
    [/(?:No module named|Cannot find (?:module|package|dependency)) <name>/i, "No module named 'yaml'"],
  ],
  // Of an error that names an operand: the operand is at fault, and not an option beside it.
  'names-nothing-there': [[/not (?:be )?found|no such|not exist|not (?:match|find)|unknown/i, 'no such service: api']],
  // Someone else's hook, about any edit of a file.
  'protects-file': [
    [/\b(?:generated|protected|read-only)\b|(?:not|n't|never) (?:edit|modify)\b/i, 'api.ts is generated'],
    [/(?:not|n't|never) be (?:\w+[ -])?(?:edited|modified|changed)\b/i, 'Lock files must not be edited by hand'],
  ],
  // Someone else's hook, about a new file.
  'wants-header': [[/front ?matter|\bheader\b|shebang|must (?:start|begin) with/i, 'must start with YAML frontmatter']],
  // Of a missing path: a tool's own settings, which the call need not name.
  'home-settings': [[/(?:~|\/root|\/(?:home|Users)\/[^/\s]+)\/\.\w/, 'stat /home/dev/.kube/config: no such file']],
} satisfies Family
