import { createStore } from './store.js'

const THEME = 'advisor-theme'

/** `chosen` is `light`, `dark`, or empty for the system's. A canvas does not follow the style sheet, so it uses this. */
export const theme = createStore({ chosen: '', palette: new Map<string, string>() })

function applyTheme(): void {
  const chosen = localStorage.getItem(THEME) ?? ''
  document.documentElement.style.colorScheme = chosen
  theme.set({ chosen, palette: new Map() })
}

export function chooseTheme(chosen: string): void {
  localStorage.setItem(THEME, chosen)
  applyTheme()
}

/** A colour of the style sheet, as it is in the present theme. */
export function colour(name: string): string {
  const { palette } = theme.get()
  const known = palette.get(name)
  if (known) return known
  const probe = document.body.appendChild(document.createElement('span'))
  probe.style.color = `var(--${name})`
  const { color } = getComputedStyle(probe)
  probe.remove()
  palette.set(name, color)
  return color
}

applyTheme()
matchMedia('(prefers-color-scheme: dark)').addEventListener('change', applyTheme)
