import type { Access } from '../accesses.js'
import { startOf } from '../programs.js'
import type { ShellCommand } from '../shell/command.js'
import type { Harm } from './harm.js'

const DISK = /^\/dev\/((s|h|v|xv)d[a-z*?]|nvme[\d*]|mmcblk|r?disk[\d/]|mapper\/|md\d|dm-\d|root$|k?mem$)/
const FORMATTERS = /^(mkfs(\..+)?|mke2fs|mkswap|newfs\w*|blkdiscard|[scg]?fdisk|s?gdisk|parted|wipefs|pvcreate)$/
const ONLY_LISTS = / (-l|--list|-p|--print|print|--dump|--no-act)\b/

function formats(command: ShellCommand): boolean {
  const line = startOf(command)
  if (/^(diskutil (erase|zero|random|secureErase|partition|reformat)|cryptsetup (luksFormat|erase))/.test(line))
    return true
  if (!FORMATTERS.test(command.program) || ONLY_LISTS.test(line)) return false
  if (command.program === 'wipefs' && !/ -(\w*[ao]|-all|-offset)/.test(line)) return false
  return command.argv.some(({ value }) => DISK.test(value))
}

/** `:(){ :|:& };:` */
const PIPES_TO_ITSELF = /([^\s;&|(){}]{1,40})\s{0,9}\(\s{0,9}\)\s{0,9}\{\s{0,9}\1\s{0,9}\|/g

const isForkBomb = ({ program, pipedFrom, argv }: ShellCommand, defined: Set<string>): boolean =>
  !argv.length && pipedFrom?.program === program && defined.has(program)

export const diskWrites = (accesses: Access[]): Harm[] =>
  accesses
    .filter(({ kind, path }) => kind === 'write' && DISK.test(path))
    .map(({ command, path }) => ({ rule: 'disk', command: command?.text ?? path, does: 'writes over a disk' }))

/** `source` is the whole line. */
export function machineHarms(commands: ShellCommand[], source: string): Harm[] {
  const selfPiping = new Set([...source.matchAll(PIPES_TO_ITSELF)].map(([, name = '']) => name))
  return commands.flatMap((command): Harm[] => {
    const harm = (rule: Harm['rule'], does: string) => [{ rule, command: command.text, does }]
    if (formats(command)) return harm('disk', 'erases or repartitions a disk')
    return isForkBomb(command, selfPiping) ? harm('fork-bomb', 'starts copies of itself until the machine stops') : []
  })
}
