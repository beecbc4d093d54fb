import { code, oneLine, quoted } from '../../toolcall/quote.js'
import type { Recipe } from '../../toolcall/recipe.js'
import { JOB_TITLES } from '../../toolcall/recipe-words.js'
import type { Choice } from './choose.js'

const MAX_COMMAND = 400

const shown = (command: string): string => code(command, MAX_COMMAND)

export type Told = Pick<Recipe, 'job' | 'package' | 'command' | 'one_file' | 'also' | 'first' | 'hooks' | 'origin'>

/** A recipe as one line of a briefing. */
export function describeRecipe({ job, command, one_file, also, first, hooks, origin }: Told, choice: Choice): string {
  const needsBranch = choice.demands.some(({ marks }) => marks.includes('branch'))
  const wantsOnlyBranch = needsBranch && choice.demands.every(({ marks }) => marks.join() === 'branch')
  const onlyInstalls = choice.first.every(({ kind }) => kind === 'install')
  const whose = origin ? ` (from ${oneLine(origin, 40)} on your team)` : ''
  const before = first.length ? `first ${first.map(shown).join(', then ')}` : ''
  if (job === 'commit') {
    const asks = hooks.length
      ? `hooks ask ${hooks.map((said) => quoted(said)).join(' and ')}${/[.!?]$/.test(hooks.at(-1) ?? '') ? '' : '.'}`
      : ''
    const passed = [
      before,
      needsBranch && 'on a new branch',
      command && choice.main?.name && !wantsOnlyBranch && shown(command),
    ]
      .filter(Boolean)
      .join(', ')
    return `${JOB_TITLES[job]}${whose}: ${[asks, passed && `${asks ? 'What passed: ' : ''}${passed}`].filter(Boolean).join(' ')}`
  }
  const isAppended = one_file === `${command} FILE`
  const parts = [
    command && `${shown(command)}${isAppended ? ' (or with a file at the end)' : ''}`,
    one_file && !isAppended && `one file: ${shown(one_file)}`,
    also.length > 0 && `also ${also.map(shown).join(', ')}`,
    before && (onlyInstalls ? `in a new checkout, ${before}` : `run ${before}`),
  ]
  return `${JOB_TITLES[job]}${whose}: ${parts.filter(Boolean).join('; ')}`
}
