// No imports: the dashboard runs this in a browser.

const segmentsOf = (id: string): string[] =>
  id
    .replace(/[\\/]?\.git[\\/]?$/, '')
    .split(/[\\/]/)
    .filter(Boolean)

/**
 * What people call a project: `/home/dev/shop/.git` and `github.com/acme/shop` are both `shop`.
 * Among other projects it takes as much of the id as tells it apart: `acme/shop` and `dev/shop`.
 */
export function projectName(id: string, others: readonly string[] = []): string {
  const segments = segmentsOf(id)
  const rivals = others.filter((other) => other !== id).map(segmentsOf)
  for (let count = 1; count <= segments.length; count++) {
    const name = segments.slice(-count).join('/')
    if (!rivals.some((rival) => rival.slice(-count).join('/') === name)) return name
  }
  return id
}
