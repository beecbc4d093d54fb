// Whether a step already has what an edit would add, in that spelling or in another.

import { isFile, isPathLike } from '../../commands/aims.js'
import { picksPackage } from '../../commands/jobs.js'
import { unlaunched } from '../../commands/launchers.js'
import { jobOf, withoutSettingsFile } from '../../commands/needs.js'
import { hasLikeOption, hasOption, isOption, optionName } from '../../commands/options.js'
import { asAssignments } from '../../commands/programs.js'
import { locate } from '../../toolcall/locate.js'
import type { ParsedCall } from '../parts/parsed-call.js'
import type { Step } from '../parts/steps.js'
import type { Edit } from './cure.js'
import { onlyAdds, startsOtherwise, wordsAdded } from './edits.js'
import { isAssignment, setupOf, wordsOf } from './typed-step.js'

/** What the session, the line and the step itself have done to its environment. */
function environmentOf(parsed: ParsedCall, step: Step): string[] {
  const own = asAssignments(unlaunched(step.command).env)
  return [...parsed.exported, ...setupOf(parsed, step), ...own]
}

/** After `source .venv/bin/activate`, or with a PATH of its own. */
export const isActivated = (parsed: ParsedCall, step: Step): boolean =>
  environmentOf(parsed, step).some((text) => !isAssignment(text) || text.startsWith('PATH='))

/** `--root ui`, `-c ui/pytest.ini`, `-Iui` and `SETTINGS=ui` all lead to `ui`. */
function leadsTo(words: string[], path: string): boolean {
  const placeIn = (word: string) => locate(withoutSettingsFile(word.replace(/^.*=|^-\w(?=\w)/, '')))
  const isValue = (word: string, at: number) => /=|^-\w\w/.test(word) || isOption(words[at - 1] ?? '')
  return words.filter(isValue).map(placeIn).includes(placeIn(path))
}

/**
 * Whether a step already has this edit. `failedOn` holds the failed step's targets, which prove nothing:
 * `cargo test --test export` has the word `export`, and still lacks `--features export`.
 */
export function hasCure(edit: Edit, parsed: ParsedCall, step: Step, failedOn: string[] = []): boolean {
  const words = wordsOf(step)
  const environment = environmentOf(parsed, step)
  const given = [...environment, ...words]
  const sets = (text: string) => given.some((one) => one.startsWith(`${optionName(text)}=`))
  if (edit.type === 'folder') return leadsTo(given, edit.route)
  if (edit.type === 'setup') return isActivated(parsed, step)
  if (edit.type === 'first') return false
  // `python3.12` is the job's `python` too.
  if (!onlyAdds(edit))
    return (
      edit.type === 'replace' &&
      edit.leads === true &&
      edit.to.length > 0 &&
      edit.to.every((word, at) => word === words[at])
    )
  const added = wordsAdded(edit)
  const isLauncher = startsOtherwise([edit])
  const [, value] = /[ =](?!true|false)([a-z.][\w./-]{2,})$/i.exec(added.join(' ')) ?? []
  if (value && !isLauncher && !failedOn.includes(value) && leadsTo(given, value)) return true
  // A sourced script may set any variable.
  if (edit.type === 'variable') return sets(edit.text) || !environment.every(isAssignment)
  const option = added.find((word) => isOption(word) && word !== '--')
  const picks = (word: string) => word === '--workspace' || picksPackage(step.command.program, optionName(word))
  if (option && picks(option)) return words.some(picks)
  if (option) return hasOption(words, option) || hasLikeOption(words, option)
  // A step that names a project file of its own needs no other.
  if (added.every(isFile) && !isLauncher && jobOf(step.command).words.some(isPathLike)) return true
  return added.every((word) => words.includes(word) || sets(word))
}
