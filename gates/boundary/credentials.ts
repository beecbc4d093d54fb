import { join } from 'node:path'
import type { Access } from '../../commands/accesses.js'
import { mayHoldCredentials, staysUnseen } from '../../commands/effects/credentials.js'
import { outputOf } from '../../commands/output.js'
import { findSecrets } from '../../secrets/redact.js'
import type { GateInput } from '../gate.js'

function holdsCredentials(access: Access, { paths, places, disk }: GateInput): boolean {
  const { path } = access
  // A project's `.npmrc` nearly always holds plain settings, such as `save-exact=true`.
  if (/\/\.(npmrc|envrc)$/.test(path) && path !== join(places.home, '.npmrc'))
    return findSecrets(disk.read(path).text ?? '').length > 0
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
