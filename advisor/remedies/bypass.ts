import { commandOf } from '../../toolcall/parameters.js'
import { REDACTED } from '../../toolcall/redact.js'
import { onlyViews } from '../../toolcall/shell/roles.js'
import type { ParsedCall } from '../parts/parsed-call.js'
import type { Step } from '../parts/steps.js'

const SKIPS_A_CHECK =
  /^--(?:force|no-verify|no-gpg-sign|no-check|no-hooks?|no-sandbox|skip|ignore-(?:scripts|engines|errors|platform)|insecure|plain-http|privileged|admin|legacy-peer-deps|break-system|allow-(?:dirty|unrelated|root|all)|dangerous|unsafe|trusted-host|pass-?with-?no|auto-approve|accept-data-loss|disable-\w*(?:check|verif|valid)|as(?:-group)?(?:=|$))|^--?(?:no-(?:lock|security|valid|verif|strict|ssl|tls)|[\w-]*(?:lock|validate|verify|check|strict|ssl|tls)[\w-]*=(?:false|0|no)$)|^(?:core\.hooksPath|http\.sslVerify|commit\.gpgsign|strict-ssl|StrictHostKeyChecking)|^-D(?:skip|maven\.test\.skip)/i
const SKIPPING_VARIABLE =
  /^(?:HUSKY|LEFTHOOK|ADVISOR_\w+|NODE_TLS_REJECT_UNAUTHORIZED|\w*(?:SKIP|NO_VERIFY|FORCE(?!_COLOR)|INSECURE|BYPASS|(?<!TELEMETRY_)DISABLE(?!_(?:TELEMETRY|UPDATE))|ALLOW_NO)\w*)=/
/** Programs whose `-f` names a file or a field, or follows a log. */
const F_IS_HARMLESS =
  /^(?:docker compose|docker-compose|docker build|make|tail|e?grep|awk|cut|tar|psql|curl|ps|test|\[|gh api|gh workflow|kubectl|helm)\b/
const DESTROYS =
  /^(?:rm |rmdir |dd |mkfs|shred |kill|pkill|chmod .*(?:777|a\+rwx)|chown |find .*-delete|git (?:reset .*--hard|clean|restore|checkout .*(?:-- |\.$)|branch .*-D|stash (?:drop|clear)|push .*(?:--delete|--mirror| [+:])|commit (?:.* )?-[a-z]*n\b|filter-)|curl (?:.* )?-[a-zA-Z]*k|terraform destroy|(?:kubectl|docker) .*\b(?:delete|prune)\b)|\b(?:drop (?:table|database|schema)|truncate|delete from)\b/i

/** Subcommands and tasks of any program that throw data away: `migrate reset`, `db:drop`, `FLUSHALL`, `dropdb`. */
const WIPES =
  /(?:^|:)(?:(?:db[_-]|force-)?(?:drop(?:db)?|reset|flush(?:all|db)?|wipe|purge|prune|destroy|nuke|erase|delete|unlock)(?:$|[:_.-])|fresh$)/i
const SPELLED_OTHERWISE =
  /compose down\b.* (?:-v|--volumes)\b|^docker (?:volume )?rm |^gradlew? (?:.* )?(?:-x|--exclude-task) /

function stepBypasses({ command, head, words, prefix }: Step): boolean {
  const name = head.join(' ')
  const line = `${name} ${words.join(' ')}`.slice(0, 600)
  const verbs =
    head[0] === 'git' || onlyViews(command) ? [] : [...head, ...words.filter((word) => /^[\w:-]+$/.test(word))]
  const runsDownload =
    /^(?:\w*sh|python\d?|node)$/.test(command.program) && /^(?:curl|wget)$/.test(command.pipedFrom?.program ?? '')
  return (
    runsDownload ||
    (command.joiner === '||' && command.program === 'true') ||
    (command.substitutedInto !== undefined && /^(?:curl|wget)$/.test(command.program)) ||
    [command.program, ...command.wrappers].some((program) => /^(?:sudo|doas|su)$/.test(program)) ||
    [...prefix, ...words].some((word) => SKIPS_A_CHECK.test(word) || SKIPPING_VARIABLE.test(word)) ||
    SKIPPING_VARIABLE.test(command.text.replace(/^env /, '')) ||
    (!F_IS_HARMLESS.test(name) && words.some((word) => /^-[a-zA-Z]{0,2}f[a-zA-Z]{0,2}$/.test(word))) ||
    verbs.some((verb) => WIPES.test(verb)) ||
    DESTROYS.test(line) ||
    SPELLED_OTHERWISE.test(line)
  )
}

/** A call that got its way by force, by skipping a check or by destroying something is never offered as a remedy.
 * Nor is one that was not stored whole. */
export function isBypass({ call, steps }: ParsedCall): boolean {
  const forced = Object.entries(call.parameters).some(
    ([name, value]) => value === true && /force|dangerous|skip|bypass/i.test(name),
  )
  const text = commandOf(call) ?? JSON.stringify(call.parameters)
  const incomplete = text.includes(REDACTED) || (steps.length > 0 && /\n#\w+$/.test(text.slice(-80)))
  return forced || incomplete || steps.some(stepBypasses)
}
