// The hook client loads this on every call, so it imports nothing that it can do without.
import { resolve } from '../platform/path.js'
import { standardFolder } from '../platform/system.js'

export const homeFor = (env: NodeJS.ProcessEnv): string => resolve(env.ADVISOR_HOME || standardFolder('data', env))
