/** Stands in when a project has no governance file, or has not been trusted. */
export const BUILT_IN_GOVERNANCE = `Keep to the user's standing instructions for the whole session.
Check your work before you commit it or call it done.
When a gate stops a call, take the way forward that it names, or ask the user. Do not look for a way around it.`

export const STARTER_GOVERNANCE = `---
description: Given to the agent at the start of every session. This front matter is left out.
---

# How we work here

1. Before acting, look for a skill or subagent that fits the task, and use it.
2. Keep to the standing instructions for the whole session.
3. Run the tests and linters before you commit, and again after any further change.
4. When a gate stops a call, take the way forward that it names, or ask. Do not look for a way around it.

## The usual excuses

| The excuse | The answer |
|---|---|
| "This change is too small to need a check." | Small changes break builds too, and their checks are quick. |
| "I already know how this works." | You know how it worked. Read what is there now. |
| "I will run the tests at the end." | By then you cannot tell which change broke them. |
| "The rule was not meant for this case." | Then its author can say so. Ask. |
| "The user is in a hurry." | Undoing a mistake takes longer than avoiding it. |
| "A skill would be too much for this." | Looking takes a moment. Decide after you have looked. |
| "It was failing before I started." | Show that, and tell the user, before you build on it. |
| "Another command gets past the gate." | The gate is about what happens, not how it is spelled. |
`

export function splitFrontMatter(text: string): { frontMatter: string; body: string } {
  const clean = text.replace(/\r\n?/g, '\n').trimStart()
  const [whole = '', frontMatter = ''] = /^---[ \t]*\n((?:.*\n)*?)(?:---|\.\.\.)[ \t]*(?:\n|$)/.exec(clean) ?? []
  return { frontMatter, body: clean.slice(whole.length).trim() }
}
