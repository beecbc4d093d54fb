import { options, render } from 'preact'
import { connection, signIn } from './api.js'
import { App } from './app.js'
import { visible } from './format.js'
import { ConnectionBanner } from './parts/connection.js'
import { checkForChanges, followChanges } from './state/data.js'
import { here, linkWith } from './state/place.js'

// Every text node passes through here, so no view can forget to show a control character.
options.vnode = (node: { props: unknown }) => {
  if (typeof node.props === 'string') node.props = visible(node.props)
}

/** If the link's code is spent, the pass from an earlier link may still do. */
async function enter(): Promise<void> {
  const { code, ...place } = here()
  if (code) history.replaceState(history.state, '', linkWith({ ...place, code: undefined }))
  const isSpent = code && !(await signIn(code).catch(() => false))
  await checkForChanges().catch(() => {})
  if (isSpent && connection.get() === 'signed-out') connection.set('link-spent')
}

// A new link that is pasted into this tab changes only the fragment.
addEventListener('hashchange', () => here().code && enter())
render(<ConnectionBanner />, document.body)
await enter()
render(<App />, document.body)
followChanges()
