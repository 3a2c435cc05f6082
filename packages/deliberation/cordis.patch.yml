- insert:
    - id: deliberation-single
      name: cordis:group
      group: true
      # @dsh-confer/all has the same rows. Patches reach those of the bundle that was installed later, so only they run.
      disabled: !!js >-
        [...loader.entries()].map((entry) => entry.options.id)
        .findLast((id) => id === 'deliberation-single' || id === 'deliberation-all') === 'deliberation-all'
      config:
        - { id: subagent-mid-fork-step-family-in-process, name: '@dsh-confer/deliberation/recent-steps' }
        - { id: subagent-mid-fork-current-turn-in-process, name: '@dsh-confer/deliberation/current-turn' }
        - { id: tool-deliberation, name: '@dsh-confer/deliberation' }
