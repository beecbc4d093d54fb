import type { Family } from '../family.js'

/** A build tool or a test runner never got as far as its job. */
export const project = {
  'no-project': [
    [/go\.mod file not found|(?:cannot find|does not contain) main module/i, 'go: cannot find main module'],
    [/could not (?:read|find) (?:a )?`?(?:package\.json|composer\.json|\w+\.toml)/i, 'could not find `Cargo.toml`'],
    [
      /\bno `?(?:package\.json|\w+\.toml|makefile|config(?:uration)? file)/i,
      'no configuration file provided: not found',
    ],
    [/ERR_PNPM_NO_\w+_MANIFEST|\bMSB10(?:03|11)\b|no POM in/i, 'ERR_PNPM_NO_PKG_MANIFEST'],
    // With no tsconfig.json in reach, it only prints its help.
    [/^tsc: The TypeScript Compiler/, 'tsc: The TypeScript Compiler - Version 5.9.3'],
    [/not contain a Gradle build|not locate Gemfile|not a git repository/i, 'Could not locate Gemfile'],
    [
      /\b(?:not (?:find|locate)|no) \S.{0,60} in (?:this|the current)(?: working)? (?:directory|folder)|any (?:of its )?parent director/i,
      'error: Could not find Package.swift in this directory or any of its parent directories.',
    ],
    [
      /\b(?:run|running)\b.{0,30} (?:in|from|inside) (?:a directory with|(?:a|the|your) (?:\w+ )?(?:project|workspace)\b|the root of)/i,
      'This command should be run from the root of your Flutter project.',
    ],
  ],
  'cannot-start': [
    [/ERR_UNKNOWN_FILE_EXTENSION\]/, 'TypeError [ERR_UNKNOWN_FILE_EXTENSION]: Unknown file extension ".ts"'],
    [/\berror MSB1\d{3}\b|^error TS5042|No plugin found for prefix/i, 'MSBUILD : error MSB1001: Unknown switch.'],
    [/no Go files in|no library targets found|No workspaces found|No projects matched/i, 'no Go files in /work/shop'],
    [/You have already activated|couldn't find an eslint\.config/i, 'You have already activated rake 13.0.6'],
    [/migrations? (?:are|is) pending|pending migrations?/i, 'Migrations are pending. To resolve this issue, run:'],
    [
      /\b(?:(?:please|you (?:must|need to)|forget to) run|you must install)\b|\brun \S.{0,60} first\b/i,
      'Please run `prisma generate`.',
    ],
    [/Cannot connect to the Docker daemon|Unable to locate a Java Runtime/i, 'Unable to locate a Java Runtime.'],
  ],
  // Two files are each in order, and cannot be loaded together.
  clash: [[/duplicate module|import file mismatch/i, 'error: Duplicate module named "utils"']],
  // The project wants another package manager or its virtual environment.
  'wrong-installer': [
    [
      /Unsupported URL Type "(?:workspace|catalog|link|patch):|EUNSUPPORTEDPROTOCOL/,
      'npm error code EUNSUPPORTEDPROTOCOL',
    ],
    [/project is configured to use \w+|defines "packageManager"/i, 'This project is configured to use pnpm'],
    [/Use "\w+ install" for installation/, 'Use "pnpm install" for installation in this project.'],
    [/externally.managed.environment|not find an activated virtualenv/i, 'error: externally-managed-environment'],
  ],
} satisfies Family
