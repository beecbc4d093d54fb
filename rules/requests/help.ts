/** How to choose and write a check. `rules add --help` and `rules import` both print it, mostly for a model. */
export const CHECK_HELP = String.raw`Choose the check by what the rule says:

  Never run X; use Y, not X    --forbid-command 'npm install *' --forbid-command 'yarn add *'
  X only with this option      --forbid-command 'cargo test *' --unless '* --locked'
  Ask me before X; X only      --ask --forbid-command 'git push *'
    when I ask for it          --ask --forbid-path 'package.json'
  Never edit these files;      --forbid-path 'src/generated/'    It stops edits, redirects, sed, cp, mv and rm. What a
    generate them instead                                        generator writes by itself passes: give that as --allows.
  Only some uses of a path     --forbid-path '*.py' --on create    or --on edit, --on delete, --on read
  Such files go only there     --forbid-path '*.spec.ts' --unless 'e2e/'
  Never write this in code     --forbid-text '\bunwrap\(\)' --in '*.rs' --unless 'tests/'
  New files must have this     --require-text 'SPDX-License-Identifier' --in '*.go'
  Commit messages, PR texts    --forbid-message '(?i)generated with'
                               --require-message '\A(feat|fix|chore)(\(.+\))?: ' --on commit --on pr
  Run X after a change, or     --before-finish --require 'make lint' --in '*.go'
    before you finish
  Run X before you do Y        --before 'git push *' --require 'make test'
  Mind this when you do Y      --before 'gh pr create *'    It pauses Y once in a session, with the rule's text.
  Mind this in these files     --in 'db/schema.sql'    The rule is said when one is first read or written.
  Never commit or push to a    No option: plain wording such as 'Never commit or push to main' is understood,
    branch, or skip git hooks    and so are 'Never force push' and 'Never skip git hooks'.

Every option may be repeated. Any one --forbid-… stops a call, and any one --unless lets it through. Each --require and
--require-… has to be met: for "one of these", write a|b in one regex. --unless holds for every check on calls in its rule,
--in for every text check, --before and --before-finish, and --on for every path or message check. To keep them apart,
add two rules. Cover each usual way to break the rule, and stop nothing that keeps it. Where no pattern can tell the two
apart, give --no-check: sessions are then reminded of the rule.

Patterns:
  Command  Matches one command of a line, in any folder and behind any launcher (npx, uv run, sudo), so leave those out.
           * is any text. Further arguments may follow, unless it ends in $. Options match in any order and bundled,
           but give -s and --signoff each. 'npm test' is also 'npm run test'. It is no regex, and has no && or |.
           Name a launcher to mean the launcher itself: 'npx *', or --unless 'uv run *'. Variables in front and a program's
           folder count only if you write them: 'python *' matches 'CI=1 .venv/bin/python3 a.py', and so do 'CI=1 *' and
           '.venv/bin/python3 *'.
  --require  A command pattern. It takes no further operands, unless it has a *.
  Glob     As in .gitignore: '*.lock' and 'dist/' match at any depth, and 'api/dist/' from the top. {a,b} and ** work.
  Regex    RE2: no look-aheads or back-references. (?i) ignores case. ^ and $ match at each line, and \A at the start.
           A pull request's message is its title, a blank line and its body.
  --unless  Is of the check's own kind. Beside a command, a command pattern. Beside a path, a glob, or the command that
           may write there. Beside a message, a regex. Beside a text it is tried both ways: as a regex on the same line,
           and as a glob on the file's path.

Examples are the test. Give --stops with what breaks the rule, and --allows with the nearest thing that keeps it. Each is
a command, or 'PATH: TEXT' for a write. A check that gets one wrong is refused, with the reason. An agent has to give both.

  'Add packages with pnpm' --forbid-command 'npm install *' --stops 'npm install zod' --allows 'pnpm add zod'
  'No any in the API' --forbid-text ':\s*any\b' --in 'api/**/*.ts' --stops 'api/a.ts: let a: any' --allows 'api/a.ts: let a: many'
  'Test before a push' --before 'git push *' --require 'make test' --stops 'git push' --allows 'make test && git push'
  'Lint Go code' --before-finish --require 'make lint' --in '*.go' --stops 'cmd/a.go: x' --allows 'make lint'`
