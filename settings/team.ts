import { z } from 'zod'

export const teamSettings = z.looseObject({}).prefault({})
