const GENERATED = new Set(
  (
    'node_modules bower_components dist build _build out target obj coverage htmlcov venv __pycache__ DerivedData ' +
    'Pods site-packages tmp temp cache caches Caches logs test-results playwright-report storybook-static _site ' +
    '.next .nuxt .output .svelte-kit .astro .angular .turbo .vite .cache .parcel-cache .nyc_output .venv .tox .nox ' +
    '.gradle .terraform .tmp .npm .pnpm-store .eggs .build .dart_tool .docusaurus .expo .wrangler .DS_Store .coverage'
  ).split(' '),
)
const GENERATED_FORM =
  /^\.\w+_cache$|^(dist|build|cmake-build|\.?te?mp)[-_.]|\.(egg-info|pyc|o|class|log|tmp|bak|orig|swp|tsbuildinfo)$/

/** Build output, a cache or a temporary file, by a name anywhere along this relative path. */
export const isDisposable = (path: string): boolean =>
  path.includes('/apt/lists') || path.split('/').some((name) => GENERATED.has(name) || GENERATED_FORM.test(name))
