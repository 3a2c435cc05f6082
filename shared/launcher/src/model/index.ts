export type { Beat, Content, Reply } from './reply.ts'
export { type ModelRequest, type RequestFacts, type SeenMessage, seenMessage, toolNameOf } from './request.ts'
export { type Script, ScriptedModel } from './scripted-model.ts'
export { type ModelServer, serveModel } from './server.ts'
