import { readFile } from 'node:fs/promises'
import { distFile } from '../../settings/package.js'
import { Fault } from '../../toolcall/fault.js'
import type { Control } from '../process/control.js'
import { bearerOf, socketOnly } from './access.js'
import type { App } from './routing.js'
import { newPass, SignInCodes } from './sign-in.js'

const FILES = [
  ['/', 'dashboard.html', 'text/html'],
  ['/dashboard.js', 'dashboard.js', 'text/javascript'],
  ['/dashboard.css', 'dashboard.css', 'text/css'],
  ['/dashboard.svg', 'dashboard.svg', 'image/svg+xml'],
] as const

const PAGE_HEADERS = {
  'content-security-policy': [
    "default-src 'none'",
    ...['script', 'style', 'img', 'connect'].map((kind) => `${kind}-src 'self'`),
    ...['base-uri', 'form-action', 'frame-ancestors', 'trusted-types'].map((directive) => `${directive} 'none'`),
    // With no policy allowed, the browser refuses every way of turning a string into markup.
    "require-trusted-types-for 'script'",
  ].join('; '),
  'x-content-type-options': 'nosniff',
  'referrer-policy': 'no-referrer',
  'cache-control': 'no-store',
}

/** What a browser may fetch before it has signed in. */
export function dashboardPages(app: App, control: Control): void {
  for (const [path, file, type] of FILES) {
    const headers = { ...PAGE_HEADERS, 'content-type': `${type}; charset=utf-8` }
    app.get(path, async (c) => c.body(await readFile(distFile(file)), 200, headers))
  }

  const codes = new SignInCodes()
  app.post('/dashboard/code', socketOnly, (c) => c.json({ code: codes.issue() }))
  app.post('/dashboard/sign-in', (c) => {
    if (!codes.redeem(bearerOf(c.req)))
      throw new Fault('unauthorized', 'This link was used or has expired. Run `advisor dashboard` again.', 401)
    return c.json({ pass: newPass(control.token(), Date.now()) })
  })
}
