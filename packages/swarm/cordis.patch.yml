- insert:
    - id: swarm-single
      name: cordis:group
      group: true
      # @dsh-confer/all has the same rows. Patches reach those of the bundle that was installed later, so only they run.
      disabled: !!js >-
        [...loader.entries()].map((entry) => entry.options.id)
        .findLast((id) => id === 'swarm-single' || id === 'swarm-all') === 'swarm-all'
      config:
        - { id: swarm, name: '@dsh-confer/swarm' }
