import { z } from 'zod'
import { ruleDetails } from '../toolcall/instruction.js'
import { checkJson } from './checked-json.js'
import type { FileText } from './read-text.js'

const entrySchema = z.object({
  id: z.union([z.string(), z.number()]).transform(String),
  text: z.string(),
  persistence: z
    .string()
    .trim()
    .toUpperCase()
    .pipe(z.enum(['HIGH', 'MEDIUM', 'LOW'])),
  active: z.boolean().default(true),
  ...ruleDetails,
  parameters: z
    .record(z.string(), z.unknown())
    .nullish()
    .transform((stated) => stated ?? undefined),
})
export type FileInstruction = z.infer<typeof entrySchema>

const fileSchema = z.object({ instructions: z.array(entrySchema).default([]) })

/** The entries of an instruction history. A faulty entry is reported and costs no other. */
export function readInstructionFile(
  file: string,
  content: FileText,
): { instructions: FileInstruction[]; problems: string[] } {
  const { stated, problems } = checkJson(file, content, fileSchema)
  return { ...fileSchema.parse(stated), problems }
}
