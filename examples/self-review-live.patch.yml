# Answers stream as they would without Confer. A correction follows under the answer, and the agent is told of it.
- id: self-review
  config:
    mode: live
