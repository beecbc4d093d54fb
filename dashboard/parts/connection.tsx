import { connection, delay } from '../api.js'
import { Prose } from './widgets.js'

const TROUBLES = {
  down: 'The daemon does not answer, so this page is not up to date. `advisor dashboard` starts it again.',
  hung: 'The daemon is running but has stopped answering, so this page waits. `advisor stop` ends it, and `advisor dashboard` starts it again.',
  busy: 'The daemon is still working on this page. After an upgrade or a large import it reads the whole history first.',
}

/** Says why the page is waiting or out of date, for as long as it is. */
export function ConnectionBanner() {
  const [isDown, late] = [connection.use() === 'down', delay.use()]
  const trouble = isDown ? 'down' : late
  return trouble ? (
    <p class="banner sticky" role={trouble === 'busy' ? 'status' : 'alert'}>
      <Prose text={TROUBLES[trouble]} />
    </p>
  ) : null
}
