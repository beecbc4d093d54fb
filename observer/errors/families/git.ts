import type { Family } from '../family.js'

export const git = {
  'ignored-path': [
    [/paths are ignored by one of/i, 'The following paths are ignored by one of your .gitignore files:'],
  ],
  conflict: [[/^CONFLICT \(|^error: could not apply |^Automatic merge failed/, 'CONFLICT (content): Merge conflict']],
  'unknown-revision': [
    [/unknown revision|bad revision|invalid (?:reference|upstream|object name)/i, "fatal: bad revision 'main'"],
    [/not a valid object name|not something we can merge/i, 'merge: main - not something we can merge'],
    [/couldn't find remote ref|src refspec|pathspec/i, 'error: src refspec main does not match any'],
  ],
  'no-upstream': [[/\bupstream\b/, 'fatal: The current branch cart has no upstream branch.']],
  // Only of a message that names the branch.
  'protected-branch': [
    [/protected|\bdirect(?:ly)?\b|not allowed|forbidden/i, 'GH006: Protected branch update failed for main.'],
    [
      /\b(?:create|use|switch to|work (?:on|in)) a (?:\S+ ){0,2}(?:branch|worktree)\b/i,
      'On main. Create a branch first',
    ],
    [/(?:never|not|n't|cannot) (?:commit|push|merge|edit|write|work)/i, "Don't commit to main"],
  ],
  'push-failed': [
    [/^error: failed to push some refs/, "error: failed to push some refs to 'origin'"],
    [/^fatal: (?:The current branch .* has no upstream|No configured push)/, 'fatal: No configured push destination.'],
    [/^fatal: (?:unable to access|Could not read from remote|Authentication failed)/, 'fatal: Authentication failed'],
  ],
  'nothing-to-commit': [[/^nothing to commit/, 'nothing to commit, working tree clean']],
  'commit-failed': [
    [/^(?:nothing (?:added )?to commit|no changes added to commit)/, 'nothing to commit, working tree clean'],
    [/^(?:Author identity unknown|Aborting commit)/, 'Aborting commit due to empty commit message.'],
  ],
  committed: [[/^\[(?:detached HEAD|\S+)(?: \(root-commit\))? [0-9a-f]{7,}\] /, '[main 1a2b3c4] Add a cart']],
  switched: [[/^Switched to (?:a new )?branch '/, "Switched to a new branch 'cart'"]],
  // A hook's own words. Git adds none when one of its hooks says no.
  'git-hook': [
    [/^\W{0,2}(?:pre-commit|commit-msg|pre-push)(?: hook)?(?:\]|:| failed)/i, 'commit-msg: the subject is too long'],
    [/^husky - \S+ (?:script failed|hook exited)/, 'husky - pre-commit script failed (code 1)'],
    [/\.{3}Failed$/, 'black....................Failed'],
  ],
  'add-failed': [[/^(?:fatal: pathspec |The following paths are ignored)/, "fatal: pathspec 'a' did not match"]],
} satisfies Family
