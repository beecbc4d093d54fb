import { onlyRehearses, startOf } from '../programs.js'
import type { ShellCommand } from '../shell/command.js'
import { fitsAny, type Harm, type HarmRow } from './harm.js'

/** What erases the data of an app, or of a whole phone, simulator or board. */
export const WIPES_DEVICE: HarmRow[] = [
  [/^adb (.* )?(pm|cmd package) clear (?!--cache-only)/, 'adb -s emulator-5554 shell pm clear org.example.app'],
  [/^adb (.* )?uninstall(-multi-package)? (?!(.* )?-k |\S+\.test$)/, 'adb uninstall org.example.app'],
  [
    /^adb (.* )?rm (-\w+ )*-\w*[rR]\w* (.* )?(\/(sdcard|storage|data\/(data|user))\b|databases|files|shared_prefs)/,
    'adb shell rm -rf /sdcard/DCIM',
  ],
  [/^adb .*(--wipe_data|MASTER_CLEAR|FACTORY_RESET|testharness enable)/, 'adb shell recovery --wipe_data'],
  [/^fastboot (.* )?(-w|erase|format(:\w+)?|(flashing|oem) (un)?lock)( |$)/, 'fastboot -w'],
  [/^(emulator .*-wipe-data|avdmanager (.* )?delete avd)/, 'emulator -avd pixel -wipe-data'],
  [/^simctl (--set \S+ )?(erase |uninstall |delete (?!unavailable$)|keychain \S+ reset)/, 'xcrun simctl erase all'],
  [/^devicectl device uninstall app/, 'xcrun devicectl device uninstall app --device a org.example.app'],
  [/^(ideviceinstaller|idb|ios-deploy) (.* )?(-U|-9|(--)?uninstall(_only)?|erase)( |$)/, 'ideviceinstaller -U org.a'],
  [/^(idevicerestore (.* )?(-e|--erase)|cfgutil (.* )?(erase|restore))( |$)/, 'cfgutil erase'],
  [
    /^(fastlane (run )?(snapshot )?reset_simulator|flutter install .*--uninstall-only)/,
    'fastlane snapshot reset_simulators',
  ],
  [/^(esptool|idf)(\.py)? (.* )?erase[-_]flash/, 'esptool.py --port /dev/ttyUSB0 erase_flash'],
  [/^wsl --unregister /, 'wsl --unregister Ubuntu'],
]

export const deviceHarms = (command: ShellCommand): Harm[] =>
  fitsAny(WIPES_DEVICE, startOf(command)) && !onlyRehearses(command)
    ? [{ rule: 'device', command: command.text, does: 'wipes data on a device or simulator' }]
    : []
