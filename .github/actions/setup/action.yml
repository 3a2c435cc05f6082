name: Set up
description: Installs Node, pnpm and the workspace's dependencies

runs:
  using: composite
  steps:
    - uses: pnpm/action-setup@v6
    - uses: actions/setup-node@v6
      with:
        node-version: 24
        cache: pnpm
    - run: pnpm install --frozen-lockfile
      shell: bash
    - name: Give DSH 0.2 a sandbox for shell commands
      run: |
        sudo apt-get install -y bubblewrap
        sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      shell: bash
