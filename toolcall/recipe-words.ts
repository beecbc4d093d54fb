// Apart from the schema, since the dashboard bundles these and must not bundle zod.
import type { Recipe } from './recipe.js'

export const JOB_TITLES: Record<Recipe['job'], string> = {
  test: 'Tests',
  check: 'Checks',
  lint: 'Lint',
  types: 'Type check',
  build: 'Build',
  run: 'Run',
  commit: 'Commits',
}

export const LEFT_OUT: Record<NonNullable<Recipe['left_out']>, string> = {
  muted: 'muted',
  'stopped-working': 'it has stopped working',
  gone: 'its script, folder or program is not on disk',
  documented: "the project's instructions say it already",
  guessable: 'any agent would guess it',
  rare: 'few recent sessions needed it',
  elsewhere: 'it belongs to another part of the project',
}

export const stillHolds = ({ left_out }: Recipe): boolean => left_out !== 'stopped-working' && left_out !== 'gone'
