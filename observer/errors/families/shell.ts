import type { Family } from '../family.js'

/** The shell could not start the command. */
export const shell = {
  'missing-program': [
    [/command not found: <name>$/i, 'zsh: command not found: python'],
    [/(?:^|\s)<name>: command not found/i, 'bash: line 1: python: command not found'],
    [/sh: (?:\d+: )?<name>: not found$/i, '/bin/sh: 1: python: not found'],
    [/^\S+: \d+: (?:exec: )?<name>: not found$/, '.git/hooks/pre-commit: 2: exec: ruff: not found'],
    [/(?:^|\s)<name> is not recognized as/i, "The term 'rg' is not recognized as a cmdlet"],
    [/^(?:env|xargs|timeout): (?:failed to run command )?<name>: No such/i, 'env: node: No such file'],
    [/exec: <name>: executable file not found/i, 'exec: "ps": executable file not found'],
    [/^Command <name> not found/i, "Command 'python' not found, did you mean:"],
    [/(?:ENOENT.*_spawn|^spawn(?=.* ENOENT)) <name>/i, 'spawn /opt/bin/rg ENOENT'],
    [/^<name> was not found; run without/i, 'Python was not found; run without arguments'],
    [/Failed to spawn: <name>$/i, 'error: Failed to spawn: `pyright`'],
  ],
  // Of a missing program. On one machine, PowerShell has no `head` and Git Bash no `Get-Content`.
  'said-by-powershell': [[/The term '/, "The term 'head' is not recognized"]],
  'said-by-bash': [[/command not found/, 'bash: Get-Content: command not found']],
  'not-executable': [
    [/^\S*sh: (?:(?:line )?\d+: )?<name>: (?:Permission denied|cannot execute)/i, 'bash: ./a.sh: Permission denied'],
    [/^\S*sh: (?:(?:line )?\d+: )?<name>: \S+ bad interpreter/i, 'bash: ./a.sh: /bin/zsh: bad interpreter'],
    [/^(?:zsh|\(eval\)):(?:\d+:)? permission denied: <name>/i, '(eval):1: permission denied: ./run.sh'],
  ],
  'unmatched-glob': [[/no matches found: (.+)/i, 'zsh: no matches found: --include=*.ts']],
  'reserved-variable': [
    [/^\S+:\d+: read-only variable: (\w+)$/, '(eval):1: read-only variable: status'],
    [/^\S*sh: (?:line \d+: )?(\w+): readonly variable$/, 'bash: line 1: UID: readonly variable'],
  ],
  // zsh looks `===` up as a program.
  'bare-equals': [[/^(?:zsh|\(eval\)):(?:\d+:)? =\S* not found$/, 'zsh:1: == not found']],
  unparsed: [
    [/^(?:zsh|\(eval\)):(?:\d+:)? (?:unmatched ["`]|parse error)/, 'zsh:1: unmatched "'],
    [/^\S*sh: .{0,40}syntax error near/, "bash: eval: line 1: syntax error near unexpected token `('"],
    [/^\S*sh: .{0,40}unexpected EOF while looking/, "bash: -c: line 1: unexpected EOF while looking for matching ``'"],
  ],
  'failed-cd': [
    [
      /\b(?:cd|Set-Location):(?:\d+:)? /,
      '(eval):cd:1: no such file or directory: web',
      'Set-Location: Cannot find path',
    ],
  ],
  // Someone else's hook, about the way a line is put together.
  'against-cd': [[/(?<!\/)\bcd\b(?!\W{0,2} (?:outside|out of|above))/, 'Compound commands with cd are not allowed']],
  'against-pipes': [
    [
      /\b(?:no|not|never|don['’]t|avoid)(?: use| using)? pip(?:es?|ing)(?: (?:commands?|output|in|or|and|to (?:head|tail))\b| ?[^\w\s]|$)/i,
      'Do not pipe output to tail',
    ],
    [/\bpip(?:es|ing|ed commands)(?: \S+){0,3} (?:is|are) (?:not|blocked|forbidden)/i, 'Pipes are not allowed'],
  ],
  'against-staging-all': [
    [
      /git add (?:-A|--all|\.)(?![\w/])|\b(?:stage|add) (?:\w+ )?(?:(?:specific|individual) (?:file|path)s|(?:files?|paths?|(?<=stage )changes) (?:by name|explicitly|individually))/i,
      'Stage files by name',
    ],
  ],
  'names-pipe': [[/\bpip(?:e[sd]?|ing)\b|\| ?(?:head|tail|grep)\b/i, 'Never pipe tests through head']],
  'against-substitution': [[/command substitution|shell expansion/i, 'Command substitution is not allowed']],
  'against-chains': [
    [
      /(?<!(?:supply|tool|trust|certificate)[ -])\bchain(?:s|ed|ing)?\b|\b(?:compound|multiple) commands/i,
      'Do not chain commands',
    ],
  ],
  // It leaves a door for a person, or tells of another way to do the job.
  overridable: [
    [
      /overrid|bypass|\bunless\b|approv|anyway|you are sure|you really|\bto (?:allow|disable|skip|confirm|force)\b/i,
      'Set E2E=1 to override',
    ],
  ],
  'offers-a-way': [[/(?<!not |never |n't )\b(?:use|try|prefer|run)\b|\binstead\b/i, 'Use the task runner']],
  'asks-background': [[/run_in_background|\bin (?:the )?background/i, 'Start servers in the background']],
  'no-terminal': [[/input device is not a TTY/, 'the input device is not a TTY']],
} satisfies Family
