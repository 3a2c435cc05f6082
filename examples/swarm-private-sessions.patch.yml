# Sessions with one of these words in their title are never indexed, listed or asked. A session id works too.
# Each stays private after the word is gone, until you switch it off.
- id: swarm
  config:
    routingExclude: [private, salary, 私人]
