/** The dashboard's files for dist/, by name, and the source files that were bundled into them. */
export async function buildDashboard() {
  return { files: new Map(), inputs: [] }
}
