import { expect, it, onTestFinished } from 'vitest'
import { withSpared } from '../../daemon/data/untracked.js'
import { emptyTrail, followEdits, undoneBy } from '../../observer/rollbacks.js'
import { edit, scratch } from '../gates/scratch.js'

it('takes no edit of an untracked file for undone, also when the journal is read again after a commit', () => {
  const shop = scratch()
  onTestFinished(shop.remove)
  shop.write('notes.md', 'b\n')
  const trail = emptyTrail()
  const [tracked] = ['src/app.js', 'notes.md'].map((file) => {
    const data = shop.ran(edit(`${shop.root}/${file}`))
    followEdits(trail, { type: 'observation', at: data.timestamp, data })
    return data.id
  })
  const reset = withSpared(shop.ran('git reset --hard'), trail)
  shop.git('add', '.')
  shop.git('commit', '-qm', 'notes')
  expect(undoneBy(trail, reset).map(({ id }) => id)).toEqual([tracked])
})
