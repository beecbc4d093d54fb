import { basename } from 'node:path'
import { build } from 'esbuild'

const SOURCES = ['main.tsx', 'styles/index.css', 'index.html', 'icon.svg']

/** The dashboard's files for dist/, by name, and the source files that were bundled into them. */
export async function buildDashboard() {
  const { outputFiles, metafile } = await build({
    entryPoints: SOURCES.map((file) => ({ in: `dashboard/${file}`, out: 'dashboard' })),
    loader: { '.html': 'copy', '.svg': 'copy' },
    bundle: true,
    minify: true,
    write: false,
    metafile: true,
    format: 'esm',
    target: ['chrome123', 'firefox120', 'safari17.5'],
    outdir: 'dist',
    logLevel: 'error',
  })
  return {
    files: new Map(outputFiles.map(({ path, contents }) => [basename(path), contents])),
    inputs: Object.keys(metafile.inputs),
  }
}
