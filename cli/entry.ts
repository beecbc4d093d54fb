#!/usr/bin/env node
import { createRequire } from 'node:module'

// A hook must not pay for loading the other commands.
const isHook = process.argv[2] === 'hook' && !process.argv.includes('--help')
if (isHook) createRequire(import.meta.url)('./hook.cjs')
else await import('./main.js')
