import { oneLine } from '../../toolcall/quote.js'

/** Claude Code shows a hook's command in brackets, and after it what the hook wrote to stderr. */
const SILENT_HOOK = /\[(.{1,2000})\]: No stderr output\s*$/s
const PRINTED = /\b(?:echo|printf) +(?:-e +)?(?:'([^']+)'|"([^"]+)")/g

/** The command of a hook that blocked a call and wrote nothing to stderr. */
export const silentHookIn = (output: string): string | undefined => SILENT_HOOK.exec(output.slice(0, 2200))?.[1]

/** "use a branch" for `[… || { echo 'use a branch'; exit 2; }]: No stderr output`. Empty where it prints no words. */
export function reasonOfHook(command: string): string {
  const printed = [...command.matchAll(PRINTED)].map(([, single, double]) => single ?? double ?? '')
  return oneLine(printed.findLast((text) => /^[^$]\S* \S/.test(text)) ?? '', 240)
}

const AGAINST =
  /\b(?:instead of|rather than|not|never|don['’]t|avoid)(?: (?:us(?:e|ing)|run(?:ning)?|call(?:ing)?|the|bare|raw|plain))* $/i
const BANNED = /^(?: commands?| tool)? (?:is|are) (?:not (?:allowed|permitted)|blocked|disabled|forbidden|banned)/i
/** After "never run npm", `publish` would narrow it and `here` does not. */
const ENDS = /^(?:\s*(?:[.,;:!](?:\s|$)|[()—–]|$)| (?:-|here|directly|for|in|or|and|commands?|tool|use)(?![\w-]))/i

const ASKS =
  /\b(?:us(?:es?|ing)|prefer(?:s|red)?|requires?|try|only|switch to|(?:managed|run|built) (?:by|with)|manager(?: here)?(?: is)?):? (?:only |the )?$/i
const IN_ITS_PLACE = /^(?:(?: \S+){0,4} instead\b(?! of)|[ -](?:only|project|workspace|monorepo|repo)\b)/i

/** The words before and after each mention of a name. */
function around(message: string, name: string): [before: string, after: string][] {
  const pieces = message.replace(/(?<!\w)['"`]+|['"`]+(?!\w)/g, '').split(name)
  return pieces.slice(1).map((after, at) => [pieces[at] ?? '', after])
}

/** Whether a hook's words are against a name as such: `npm` in "use pnpm instead of npm", but not in "never npm publish". */
export const hookRulesOut = (message: string, name: string): boolean =>
  around(message, name).some(
    ([before, after]) =>
      (AGAINST.test(before) && ENDS.test(after)) || (/(?:^|[.:!] |\b[Tt]he )$/.test(before) && BANNED.test(after)),
  )

/** Whether they ask for it: `yarn` in "this project uses yarn", but not in "frozen, see yarn status". */
export const hookAsksFor = (message: string, name: string): boolean =>
  around(message, name).some(
    ([before, after]) => !/^\w/.test(after) && !/\w$/.test(before) && (ASKS.test(before) || IN_ITS_PLACE.test(after)),
  )

/** Whether they bring it up as a word of its own, and not as what to use: `cat` in "read files with Read, not cat/head". */
export const hookSpeaksOf = (message: string, name: string): boolean =>
  around(message.toLowerCase(), name).some(
    ([before, after]) => !/^[\w-]|^\.\w/.test(after) && !/[\w.-]$|\.\/$/.test(before) && !ASKS.test(before),
  )

/** What may stand before a name without narrowing it. "No in-place sed" and "external curl" are about some uses. */
const LEADS_UP =
  /(?:^|[^\p{L}\p{N}_ -] ?|\b(?:bare|raw|plain|no|n?or|and|over|blocked) )(?:(?:avoid )?(?:the )?use of )?$/u
/** What may follow it: the next name in "cat/head", or what it is always for, as in "sleep to poll". */
const GOES_ON = /^(?:\/\w| to (?:read|view|search|find|list|poll|wait)\b)/

/** Whether they name it with no word before or after that narrows it, as "edit files with sed" has. */
export const hookSpeaksOfAll = (message: string, name: string): boolean =>
  hookSpeaksOf(message, name) &&
  around(message.toLowerCase(), name).some(
    // In "cat: secret files are off limits", the name only says who is addressed.
    ([before, after]) =>
      (LEADS_UP.test(before) || AGAINST.test(before)) &&
      (ENDS.test(after) || GOES_ON.test(after)) &&
      !/^(?: commands?)?: (?!(?:use|prefer|try)\b)/.test(after),
  )

const LISTED = /^(?:(?:, ?|\/)\w+)*(?:,? (?:and|n?or) |, ?|\/)$/

/** Whether they are against `other` as well as `blocked`: "no installs with npm or pnpm". */
export function hookRulesOutToo(message: string, blocked: string, other: string): boolean {
  const follows = (first: string, second: string) =>
    around(message, second).some(([before]) => LISTED.test(around(before, first).at(-1)?.[1] ?? ''))
  const isListed = follows(blocked, other) || follows(other, blocked)
  return hookRulesOut(message, other) || (isListed && !hookAsksFor(message, other))
}
