spec_version: 1
name: patchbench
version: 0.2.0
description: Repair broken Python; the reward comes from really running pytest.
type: space
runtime: fastapi
app: server.app:app
port: 7860
validation:
  reward:
    range: [0.0, 1.0]
    # The reference earns 0.9375 under `shaped`, and an unchanged program 0.5.
    oracle_tolerance: 0.0625
    floor_margin: 0.1
  resources:
    cpu: 2.0
    memory_mb: 4096
    disk_mb: 1024
    episode_timeout_s: 600.0
  network:
    mode: no-network
  capabilities:
    verifier:
      kind: reward_channel
    task_api: true
    declared_tools:
      [list_tasks, start_episode, read, search, edit, submit, apply_diff, give_up, bash,
       str_replace_editor, apply_patch]
    declared_task_count:
      core: 9
      bugfixer: 3
  types:
    tags: [coding, swe]
