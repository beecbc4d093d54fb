const THEME = 'advisor-theme'

/** Fires `change` when the colours do. A canvas does not follow the style sheet by itself. */
export const themeEvents = new EventTarget()

/** `light`, `dark`, or empty for the system's. */
export const chosenTheme = (): string => localStorage.getItem(THEME) ?? ''

const palette = new Map<string, string>()

function applyTheme(): void {
  palette.clear()
  document.documentElement.style.colorScheme = chosenTheme()
  themeEvents.dispatchEvent(new Event('change'))
}

export function chooseTheme(theme: string): void {
  localStorage.setItem(THEME, theme)
  applyTheme()
}

/** A colour of the style sheet, as it is in the present theme. */
export function colour(name: string): string {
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
