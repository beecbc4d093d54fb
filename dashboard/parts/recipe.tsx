import type { Recipe } from '../../toolcall/recipe.js'
import { JOB_TITLES, LEFT_OUT, stillHolds } from '../../toolcall/recipe-words.js'
import { plural } from '../../toolcall/text.js'
import { post } from '../api.js'
import { day } from '../format.js'
import { linkTo } from '../state/place.js'
import { openDialog } from './dialog.js'
import { ForgetDialog } from './forget-dialog.js'
import { perform, reportFailure } from './toast.js'
import { Badge, Facts, Prose } from './widgets.js'

const titleOf = ({ job, folder, package: member }: Recipe): string => {
  const place = member ?? (folder !== '.' && folder)
  return place ? `${JOB_TITLES[job]} in ${place}` : JOB_TITLES[job]
}

function Standing({ recipe }: { recipe: Recipe }) {
  if (!recipe.left_out) return <Badge tone="good">In the briefing</Badge>
  return stillHolds(recipe) ? (
    <Badge>{recipe.muted ? 'Muted' : 'Not briefed'}</Badge>
  ) : (
    <Badge tone="warn">Out of date</Badge>
  )
}

/** How a job is done, whether new sessions are told, and what a person can do about it. */
export function RecipeRow({ recipe }: { recipe: Recipe }) {
  const { id, description, left_out, muted, runs, sessions, last_worked, origin } = recipe
  const title = titleOf(recipe)
  async function toggle(): Promise<string> {
    await post('/feedback', { action: muted ? 'unmute' : 'mute', target: id })
    return `${muted ? 'Unmuted' : 'Muted'} the recipe “${title}”.`
  }
  const forgetting = (
    <ForgetDialog kind="recipe" id={id} name={title} feedback={muted ? 'mute' : undefined} canMute={!muted} />
  )
  return (
    <li class="rule">
      <div class="story">
        <span class="subject">
          <b>{title}</b>
          <Standing recipe={recipe} />
        </span>
        <p>
          <Prose text={description.replace(/^[^:`]*: /, '')} />
        </p>
        <Facts
          items={[
            <a href={linkTo('show', { id })}>
              {plural(runs, 'run')} in {plural(sessions, 'session')}
            </a>,
            last_worked && `last worked on ${day(last_worked)}`,
            origin && `from ${origin}`,
            left_out && !muted && `left out as ${LEFT_OUT[left_out]}`,
          ]}
        />
      </div>
      <div class="controls">
        <button type="button" onClick={() => perform(toggle).catch(reportFailure)}>
          {muted ? 'Unmute' : 'Mute'}
        </button>
        <button type="button" class="danger" onClick={() => openDialog(forgetting)}>
          Forget
        </button>
      </div>
    </li>
  )
}
