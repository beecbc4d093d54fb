import { z } from 'zod'

export const gateSettings = { gates: z.looseObject({}).prefault({}) }
