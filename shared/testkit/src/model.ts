export {
  type ModelRequest,
  type ModelServer,
  type Reply,
  type Script,
  ScriptedModel,
  serveModel,
} from '@dsh-confer/launcher/model'
