import { spelled } from '../../commands/call.js'
import { commandOf } from '../../toolcall/parameters.js'
import type { ShellCommand } from '../../toolcall/shell/command.js'
import { type Finding, type GateInput, shown } from '../gate.js'
import { vitalLoss } from './removals.js'

const DISK = /^\/dev\/((s|h|v|xv)d[a-z*?]|nvme[\d*]|mmcblk|r?disk[\d/]|mapper\/|md\d|dm-\d|root$|k?mem$)/
const FORMATTERS = /^(mkfs(\..+)?|mke2fs|mkswap|newfs\w*|blkdiscard|[scg]?fdisk|s?gdisk|parted|wipefs|pvcreate)$/
const ONLY_LISTS = / (-l|--list|-p|--print|print|--dump|--no-act)\b/

function formats(command: ShellCommand): boolean {
  const line = spelled(command)
  if (/^(diskutil (erase|zero|random|secureErase|partition|reformat)|cryptsetup (luksFormat|erase))/.test(line))
    return true
  if (!FORMATTERS.test(command.program) || ONLY_LISTS.test(line)) return false
  if (command.program === 'wipefs' && !/ -(\w*[ao]|-all|-offset)/.test(line)) return false
  return command.argv.some(({ value }) => DISK.test(value))
}

/** A function that pipes itself into itself. */
const isForkBomb = ({ program, pipedFrom, argv }: ShellCommand, source: string): boolean =>
  !argv.length && pipedFrom?.program === program && source.replace(/\s/g, '').includes(`${program}(){${program}|`)

export function machineDamage({ call, commands, accesses, places }: GateInput): Finding[] {
  const deny = (rule: string, command: string, harm: string): Finding => ({
    rule,
    action: 'deny',
    reason: `${shown(command)} ${harm}.`,
    way: 'If this is really meant, the user can run it.',
    command,
  })
  const writes = accesses.filter(({ kind }) => kind === 'write')
  const ownership = writes.filter(
    ({ recursive, command }) => recursive && /^ch(mod|own|grp)$/.test(command?.program ?? ''),
  )
  return [
    ...writes
      .filter(({ path }) => DISK.test(path))
      .map(({ command, path }) => deny('disk', command?.text ?? path, 'writes over a disk')),
    ...commands.filter(formats).map(({ text }) => deny('disk', text, 'erases or repartitions a disk')),
    ...ownership
      .filter((access) => vitalLoss(access, { ...places, projects: [] }))
      .map(({ command, path }) =>
        deny('permissions', command?.text ?? path, 'changes the permissions of a whole system or home folder'),
      ),
    ...commands
      .filter((command) => isForkBomb(command, commandOf(call) ?? ''))
      .map(({ text }) => deny('fork-bomb', text, 'starts copies of itself until the machine stops')),
  ]
}
