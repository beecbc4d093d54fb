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
