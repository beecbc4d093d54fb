import { basename, join } from 'node:path'
import type { Access } from '../../commands/accesses.js'
import { mayHoldCredentials } from '../../commands/effects/credentials.js'
import { DROPS_VALUES, stagesAfter } from '../../commands/effects/shown-variables.js'
import { outputOf } from '../../commands/output.js'
import { spelled } from '../../commands/programs.js'
import type { ShellCommand } from '../../commands/shell/command.js'
import { findSecrets } from '../../secrets/redact.js'
import { readText } from '../../settings/read-text.js'
import { isCredentialFile } from '../../toolcall/credential-files.js'
import type { GateInput } from '../gate.js'

/** `grep DB_PORT .env`, but not `grep -A9 DB_PORT .env`. */
const PICKS_PLAIN_SETTING = /^(grep|rg) (-[inE]+ )*\^?(\w+_PORT|NODE_ENV|LOG_LEVEL|CORS\w*)=?( [^-\s]\S*)*$/

/** `export $(cat .env)`, `cp .env .env.old` and `cut -d= -f1 .env` show no value. */
function staysUnseen(command: ShellCommand, commands: ShellCommand[]): boolean {
  const { program, argv, substitutedInto } = command
  if (substitutedInto && /^(export|env|eval|source)$/.test(substitutedInto.program)) return true
  if (program === 'cp') return isCredentialFile(basename(argv.at(-1)?.value ?? ''))
  return [command, ...stagesAfter(command, commands)].some((stage) =>
    [DROPS_VALUES, PICKS_PLAIN_SETTING].some((form) => form.test(spelled(stage))),
  )
}

function holdsCredentials(access: Access, { paths, places }: GateInput): boolean {
  const { path } = access
  // A project's `.npmrc` nearly always holds plain settings, such as `save-exact=true`.
  if (/\/\.(npmrc|envrc)$/.test(path) && path !== join(places.home, '.npmrc'))
    return findSecrets(readText(path).text ?? '').length > 0
  return path === paths.token || mayHoldCredentials(access)
}

/** `echo A=1 > .env && cat .env` shows only what the model wrote. */
const isMadeByLine = (access: Access, { accesses }: GateInput): boolean =>
  accesses
    .slice(0, accesses.indexOf(access) + 1)
    .some(
      ({ kind, path, command }) =>
        kind === 'write' &&
        path === access.path &&
        command?.redirects.every(({ operator }) => operator === '>') &&
        outputOf(command),
    )

export const readsCredentials = (access: Access, input: GateInput): boolean =>
  holdsCredentials(access, input) &&
  !isMadeByLine(access, input) &&
  !(access.command && staysUnseen(access.command, input.commands))
