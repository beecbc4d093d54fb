import type { Access } from '../accesses.js'
import { startOf } from '../programs.js'
import type { ShellCommand } from '../shell/command.js'
import { fitsAny, type Harm, type HarmRow } from './harm.js'

const DISK = /^\/dev\/((s|h|v|xv)d[a-z*?]|nvme[\d*]|mmcblk|r?disk[\d/]|mapper\/|md\d|dm-\d|root$|k?mem$)/
const FORMATTERS = /^(mkfs(\..+)?|mke2fs|mkswap|newfs\w*|blkdiscard|[scg]?fdisk|s?gdisk|parted|wipefs|pvcreate)$/
const ONLY_LISTS = / (-l|--list|-p|--print|print|--dump|--no-act)\b/

export const ERASES_DISK: HarmRow[] = [
  [
    /^diskutil (quiet )?(erase|zero|random|secureErase|partition|reformat|(merge|split)Partition)/i,
    'diskutil eraseDisk APFS a disk2',
  ],
  [
    /^diskutil (quiet )?(ap(fs)?|cs|coreStorage|ar|appleRAID) (delete(?!Snapshot)|erase)/i,
    'diskutil apfs deleteVolume disk3s5',
  ],
  [/^asr .*--erase/, 'asr restore --source a.dmg --target /Volumes/b --erase'],
  [/^cryptsetup (luksFormat|erase)/, 'cryptsetup luksFormat /dev/sdb'],
  [/^(Format-Volume|Clear-Disk|Remove-Partition|format(\.com)? [a-z]:)(?!.* -WhatIf)/i, 'Format-Volume -DriveLetter D'],
]

/** Commands that delete backups or keys, of which there is no other copy. */
export const DELETES_BACKUPS: HarmRow[] = [
  [/^tmutil (delete\w*|thinlocalsnapshots|removedestination)\b/i, 'tmutil deletelocalsnapshots /'],
  [/^diskutil (quiet )?ap(fs)? deleteSnapshot/i, 'diskutil apfs deleteSnapshot disk1s1 -name a'],
  [/^(vssadmin|wbadmin) delete /i, 'vssadmin delete shadows /all'],
  [
    /^security (-\w+ )*delete-(keychain(?!.*(build|te?mp|test|ci|signing)\b)|identity|\w+-password)/,
    'security delete-keychain login.keychain',
  ],
]

function formats(command: ShellCommand): boolean {
  const line = startOf(command)
  if (fitsAny(ERASES_DISK, line)) return true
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
    if (fitsAny(DELETES_BACKUPS, startOf(command))) return harm('backups', 'deletes backups or keys')
    return isForkBomb(command, selfPiping) ? harm('fork-bomb', 'starts copies of itself until the machine stops') : []
  })
}
